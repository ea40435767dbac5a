#pragma once

#include <vector>

#include "model/model.hpp"

namespace cairn {

/// `count` sizes, each from the middle of an equal share of the bodies, in an order in which any
/// first few cover the curve evenly. The grading must be valid, and not empty.
[[nodiscard]] std::vector<double> graded_sizes(const Grading& grading, int count);

}  // namespace cairn
