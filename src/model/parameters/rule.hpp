#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/parameters/range.hpp"

namespace cairn {

enum class EntryKind {
  number,
  integer,
  name,    ///< of a group, a set, a material or a signal
  file,    ///< a path, from the deck's folder
  choice,  ///< one of Rule::choices
  vector,  ///< three numbers
  numbers,
  integers,
  points,    ///< three numbers for each
  counts,    ///< three integers
  elements,  ///< three integers, or one for all
  names,
  two_names,
  choices,  ///< any of Rule::choices
  list,
  named_lists,  ///< lists that the user names, each like the one called NAME
  named_names,  ///< a list of parameters that the user names, each like the one called NAME
};

/// The name of the pattern for lists and parameters that the user names.
inline constexpr const char* any_name = "NAME";

/// When an entry applies, judged by the entries before it in its list.
struct Condition {
  std::vector<std::string> names{};   ///< one of these is given; with none, it always applies
  std::vector<std::string> values{};  ///< if there are any, that one has one of them
  bool negated = false;

  /// Such as "Shape is Box".
  [[nodiscard]] std::string description() const;
};

/// Whether a run that goes on from a checkpoint may have another value.
struct RestartPolicy {
  bool may_change = false;
  std::string except{};  ///< a choice that may be neither left nor taken up
};

/// What a deck may hold under one name.
struct Rule {
  /// What happens if it is left out. A list with a default gives its parameters theirs.
  enum class Need : std::uint8_t { defaulted, required, optional };

  Need need = Need::defaulted;
  Range range{};
  std::optional<EntryKind> kind{};  ///< by default that of its member's type
  std::vector<std::string> choices{};
  Condition applies{};
  /// Where it is checked and kept though it does not apply, so that one setting can switch a deck
  /// to another kinematics or solver.
  std::optional<Condition> idle{};
  /// By default that of its list, and at the top none may change.
  std::optional<RestartPolicy> restart{};
  /// False if the model has no use for the member, as it is of another shape or wave.
  bool is_used = true;

  [[nodiscard]] bool is_list() const {
    return kind == EntryKind::list || kind == EntryKind::named_lists ||
           kind == EntryKind::named_names;
  }

  // Each gives the same rule, but for that field.
  [[nodiscard]] Rule of_kind(EntryKind other) const;
  [[nodiscard]] Rule among(const std::vector<std::string>& names) const;
  [[nodiscard]] Rule where(const Condition& condition,
                           const std::optional<Condition>& kept = {}) const;
  [[nodiscard]] Rule on_restart(const RestartPolicy& policy) const;
  [[nodiscard]] Rule used_if(bool used) const;
};

/// "Time" and "Step" give "Time/Step". The path of the whole deck is empty.
[[nodiscard]] std::string join_path(const std::string& path, const std::string& name);

/// Shorthand for those who describe parameters.
namespace rules {

using namespace ranges;

/// The default is the member's own.
inline Rule defaulted(const Range& range = {}) { return {Rule::Need::defaulted, range}; }
inline Rule required(const Range& range = {}) { return {Rule::Need::required, range}; }
inline Rule optional(const Range& range = {}) { return {Rule::Need::optional, range}; }

inline Condition is(const std::string& name, const std::vector<std::string>& values) {
  return {{name}, values};
}
inline Condition is_not(const std::string& name, const std::string& value) {
  return {{name}, {value}, true};
}
inline Condition with(const std::string& name) { return {{name}}; }
inline Condition without(const std::string& name) { return {{name}, {}, true}; }

inline const RestartPolicy may_change{.may_change = true};
inline const RestartPolicy must_stay{};

}  // namespace rules

}  // namespace cairn
