#include "model/parameters/rule.hpp"

#include <fmt/format.h>

namespace cairn {
namespace {

/// Such as "A, B or C".
std::string alternatives(const std::vector<std::string>& words) {
  if (words.size() == 1) return words.front();
  return fmt::format("{} or {}", fmt::join(words.begin(), words.end() - 1, ", "), words.back());
}

}  // namespace

std::string Condition::description() const {
  return fmt::format("{} is {}{}", alternatives(names), negated ? "not " : "",
                     values.empty() ? "given" : alternatives(values));
}

Rule Rule::of_kind(EntryKind other) const {
  Rule rule = *this;
  rule.kind = other;
  return rule;
}

Rule Rule::among(const std::vector<std::string>& names) const {
  Rule rule = *this;
  rule.choices = names;
  return rule;
}

Rule Rule::where(const Condition& condition, const std::optional<Condition>& kept) const {
  Rule rule = *this;
  rule.applies = condition;
  rule.idle = kept;
  return rule;
}

Rule Rule::on_restart(const RestartPolicy& policy) const {
  Rule rule = *this;
  rule.restart = policy;
  return rule;
}

Rule Rule::used_if(bool used) const {
  Rule rule = *this;
  rule.is_used = used;
  return rule;
}

std::string join_path(const std::string& path, const std::string& name) {
  return path.empty() ? name : path + "/" + name;
}

}  // namespace cairn
