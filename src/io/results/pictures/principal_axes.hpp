#pragma once

#include <array>

#include "core/mat3.hpp"

namespace cairn {

/// An ellipsoid as a glyph takes it: the unit sphere, stretched along x, y and z, and then turned.
struct PrincipalAxes {
  Vec3 radii{};
  std::array<double, 4> orientation{1, 0, 0, 0};  ///< a unit quaternion (w, x, y, z)
};

/// The Σ and U of `axes` = U Σ Vᵀ, which describe the ellipsoid of the points axes · u, ‖u‖ = 1.
///
/// The radii are not sorted: where the columns are orthogonal, as a rigid body's are, they keep
/// their order and U is the body's rotation. A sphere has no principal axes, and gets U = I.
[[nodiscard]] PrincipalAxes principal_axes(const Mat3& axes);

}  // namespace cairn
