#include "io/deck/xml_writer.hpp"

#include <fmt/format.h>

#include "io/deck/rule.hpp"
#include "io/deck/text.hpp"

namespace cairn {
namespace {

/// The entry's value if it is a T or an array of them, and otherwise nothing.
template <class T>
std::string text_if(const Teuchos::ParameterEntry& entry) {
  if (entry.isType<T>()) return fmt::format("{}", Teuchos::getValue<T>(entry));
  if (!entry.isType<Teuchos::Array<T>>()) return "";
  return fmt::format("{{{}}}", fmt::join(Teuchos::getValue<Teuchos::Array<T>>(entry), ", "));
}

std::string list_xml(const std::string& list_name, const Teuchos::ParameterList& list,
                     const std::string& indent) {
  std::string xml = fmt::format("{}<ParameterList name=\"{}\">\n", indent, xml_escaped(list_name));
  for (const auto& [name, entry] : entries(list)) {
    if (entry.isList()) {
      xml += list_xml(name, list.sublist(name), indent + "  ");
      continue;
    }
    const std::string value =
        text_if<double>(entry) + text_if<int>(entry) + text_if<std::string>(entry);
    xml += fmt::format("{}  <Parameter name=\"{}\" type=\"{}\" value=\"{}\"/>\n", indent, name,
                       entry.getAny().typeName(), xml_escaped(value));
  }
  return xml + indent + "</ParameterList>\n";
}

}  // namespace

std::string write_xml_deck(const Teuchos::ParameterList& deck) {
  return list_xml("Cairn", deck, "");
}

}  // namespace cairn
