#pragma once

#include "io/deck/rule.hpp"

namespace cairn {

/// Every list and parameter that a deck may have, each with its meaning and its Rule.
[[nodiscard]] const Teuchos::ParameterList& valid_parameters();

}  // namespace cairn
