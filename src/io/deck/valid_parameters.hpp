#pragma once

#include "io/deck/rule.hpp"

namespace cairn {

/// The name, in valid_parameters(), of the pattern for lists that the user names.
inline constexpr const char* any_name = "NAME";

/// Every list and parameter that a deck may have, each with its meaning and its Rule.
[[nodiscard]] const Teuchos::ParameterList& valid_parameters();

}  // namespace cairn
