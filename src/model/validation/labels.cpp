#include "model/validation/checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/names.hpp"

namespace cairn {

void refuse_label(const std::string& path, const std::string& name_or_id,
                  const std::vector<Label>& labels, const std::string& kind,
                  const std::string& otherwise) {
  std::vector<std::string> known;
  for (const Label& label : labels) {
    if (!label.name.empty()) known.push_back(label.name);
    known.push_back(std::to_string(label.id));
  }
  throw InputError(path, fmt::format("the group has no {} {}", kind, in_quotes(name_or_id)),
                   known.empty() ? otherwise : suggest_name(name_or_id, known));
}

void require_unambiguous(const std::string& path, const std::string& name,
                         const std::vector<Label>& labels, const std::string& kind) {
  const bool is_exact = std::ranges::count(labels, name, &Label::name) > 0;
  std::vector<long long> ids;
  for (const Label& label : labels) {
    if (is_exact ? label.name == name : lower_case(label.name) == lower_case(name))
      ids.push_back(label.id);
  }
  if (ids.size() <= 1) return;
  throw InputError(
      path,
      fmt::format("the {}s {} and {} are both called {}", kind, ids[0], ids[1], in_quotes(name)),
      "Give the id in place of the name");
}

}  // namespace cairn
