#include <algorithm>
#include <string_view>

#include "core/error.hpp"
#include "core/names.hpp"
#include "io/deck/syntax/text.hpp"
#include "io/deck/syntax/written.hpp"

namespace cairn {
namespace {

/// The length of the first name in `rest`, up to its '/' or '='. A name that `list` already has may
/// hold those characters itself.
std::size_t name_length(std::string_view rest, const WrittenEntry& list) {
  std::size_t length = rest.find_first_of("/=");
  for (const WrittenEntry& child : list.children) {
    if (rest.starts_with(child.name + "/")) length = std::max(length, child.name.size());
  }
  return length;
}

WrittenEntry& find_or_add(WrittenEntry& list, std::string_view name, const std::string& source) {
  const auto found = std::ranges::find(list.children, name, &WrittenEntry::name);
  if (found != list.children.end()) return *found;
  list.children.push_back({.name = std::string(name), .source = source, .value{}});
  return list.children.back();
}

}  // namespace

void apply_setting(const std::string& setting, WrittenEntry& deck) {
  const std::string source = "--set " + in_quotes(setting);
  const auto require = [&](bool sound, const std::string& cause) {
    if (!sound) throw InputError(source, cause, "Write it as in --set 'Solver/Tolerance=1e-10'");
  };
  require(is_xml_text(setting), "it holds a control character, or is not UTF-8");

  WrittenEntry* entry = &deck;
  std::string_view rest = setting;
  for (std::size_t depth = 1; depth < deepest_deck_nesting; ++depth) {
    const std::size_t length = name_length(rest, *entry);
    require(length != std::string_view::npos, "it has no '=' before a value");
    const std::string_view name = trimmed(rest.substr(0, length));
    require(!name.empty(), "its path has an empty name");
    entry = &find_or_add(*entry, name, source);
    if (rest[length] == '=') {
      require(entry->children.empty(), in_quotes(name) + " is a list, not a parameter");
      entry->value = trimmed(rest.substr(length + 1));
      entry->source = source;
      return;
    }
    require(!entry->value, in_quotes(name) + " is a parameter, not a list");
    rest.remove_prefix(length + 1);
  }
  require(false, "its path has too many names");
}

}  // namespace cairn
