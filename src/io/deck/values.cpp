#include "io/deck/values.hpp"

#include <fmt/format.h>

#include "io/deck/rule.hpp"
#include "io/deck/valid_parameters.hpp"

namespace cairn {
namespace {

/// The entry's value if it is a T or an array of them, and otherwise nothing.
template <class T>
std::string text_if(const Teuchos::ParameterEntry& entry) {
  if (entry.isType<T>()) return fmt::format("{}", Teuchos::getValue<T>(entry));
  if (!entry.isType<Teuchos::Array<T>>()) return "";
  return fmt::format("{{{}}}", fmt::join(Teuchos::getValue<Teuchos::Array<T>>(entry), ", "));
}

void add_values(const std::string& path, const Teuchos::ParameterList& list,
                const Teuchos::ParameterList& valid, const Sources& sources,
                std::vector<DeckValue>& values) {
  for (const auto& [name, entry] : entries(list)) {
    const std::string full = join_path(path, name);
    const std::string pattern = valid.isParameter(name) ? name : any_name;
    if (entry.isList()) {
      add_values(full, list.sublist(name), valid.sublist(pattern), sources, values);
    } else {
      values.push_back({full, value_text(entry), !sources.has(full),
                        rule_of(valid.getEntry(pattern)).kind == EntryKind::file});
    }
  }
}

}  // namespace

std::string value_text(const Teuchos::ParameterEntry& entry) {
  return text_if<double>(entry) + text_if<int>(entry) + text_if<std::string>(entry);
}

std::vector<DeckValue> deck_values(const Teuchos::ParameterList& deck, const Sources& sources) {
  std::vector<DeckValue> values;
  add_values("", deck, valid_parameters(), sources, values);
  std::vector<std::string> groups;
  for (const auto& named : deck.sublist("Bodies")) groups.push_back(named.first);
  values.push_back({"Bodies", fmt::format("{{{}}}", fmt::join(groups, ", "))});
  // A checkpoint keeps the state of these by their order too.
  for (const char* key : {"Joints", "Sinks", "Gauges", "Stages"}) {
    if (!deck.isSublist(key)) continue;
    std::vector<std::string> names;
    for (const auto& named : deck.sublist(key)) names.push_back(named.first);
    values.push_back({key, fmt::format("{{{}}}", fmt::join(names, ", "))});
  }
  return values;
}

}  // namespace cairn
