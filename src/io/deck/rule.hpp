#pragma once

#include <Teuchos_ParameterList.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/parameters/rule.hpp"

namespace cairn {

/// Whether the condition holds for the entries of a deck's list.
[[nodiscard]] bool holds(const Condition& condition, const Teuchos::ParameterList& list);

/// Adds an entry to a list of valid parameters, with its default and a validator. The rule must
/// have its kind, and `fallback` is the default as a user would write it. The validator turns the
/// user's text into a value of the entry's type, or throws an InputError whose place is the name of
/// the list being validated, joined to that of the entry.
void declare(Teuchos::ParameterList& valid, const std::string& name, const Rule& rule,
             const std::string& fallback, const std::string& meaning);

/// Of an entry that declare() added.
[[nodiscard]] const Rule& rule_of(const Teuchos::ParameterEntry& valid);

/// The names and entries of a list, in its order.
[[nodiscard]] std::vector<std::pair<std::string, const Teuchos::ParameterEntry&>> entries(
    const Teuchos::ParameterList& list);

}  // namespace cairn
