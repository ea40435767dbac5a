#pragma once

#include <span>

#include "body/elements/assembly.hpp"

namespace cairn {

// Each takes the nodal vectors of equal bodies, one body after the other, and gives each body a
// lane of a register.

/// As BodyMatrix::multiply(), which it leaves a few bodies to. For dozens it is three times as
/// fast.
void multiply_many(const BodyMatrix& matrix, std::span<const Vec3> nodal, std::span<Vec3> products);

/// ½ vᵀ matrix v, summed over the bodies. The matrix must be symmetric, with the columns of each
/// row in rising order.
[[nodiscard]] double quadratic_form(const BodyMatrix& matrix, std::span<const Vec3> nodal);

}  // namespace cairn
