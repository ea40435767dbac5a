#pragma once

#include <array>

#include "core/mat3.hpp"

namespace cairn {

/// The part across a unit normal of that axis of space, x or y, which is well clear of it.
[[nodiscard]] [[gnu::always_inline]] inline Vec3 axis_across(const Vec3& normal) {
  const double along_x = std::abs(normal[0]) < 0.8 ? 1 : 0;
  const Vec3 axis{along_x, 1 - along_x, 0};
  return axis - dot(axis, normal) * normal;
}

/// The rotation about `turn` by its length, in radians.
[[nodiscard]] Mat3 rotation_matrix(const Vec3& turn);

/// Where a point gets to in unit time, if it starts with a unit velocity that turns by `turn`.
[[nodiscard]] Mat3 screw_matrix(const Vec3& turn);

/// The unit quaternion (w, x, y, z) of a rotation, with w ≥ 0.
[[nodiscard]] std::array<double, 4> quaternion(const Mat3& rotation);

/// The inverses of the two above. The quaternion must have a length of 1.
[[nodiscard]] Vec3 rotation_vector(const Mat3& rotation);
[[nodiscard]] Mat3 quaternion_rotation(const std::array<double, 4>& q);

/// Removes the round-off that products leave in a rotation, by one step of Λ (3 I − Λᵀ Λ) / 2.
[[nodiscard]] inline Mat3 reorthogonalised(const Mat3& rotation) {
  return rotation * (Mat3::diagonal(1.5) - 0.5 * (transposed(rotation) * rotation));
}

/// The rotation Λ of the polar decomposition Λ U of a matrix with a positive determinant.
[[nodiscard]] Mat3 polar_rotation(const Mat3& matrix);

/// A right-handed orthonormal frame whose rows are two tangents, then the unit vector `normal`.
[[nodiscard]] Mat3 frame_around(const Vec3& normal);

}  // namespace cairn
