#pragma once

#include <array>

#include "core/mat3.hpp"

namespace cairn {

/// The rotation about `rotation_vector` by its length, in radians.
[[nodiscard]] Mat3 rotation_matrix(const Vec3& rotation_vector);

/// The unit quaternion (w, x, y, z) of a rotation, with w ≥ 0.
[[nodiscard]] std::array<double, 4> quaternion(const Mat3& rotation);

/// The rotation Λ in the polar decomposition F = Λ U. It needs det F > 0.
[[nodiscard]] Mat3 polar_rotation(const Mat3& f);

/// A right-handed orthonormal frame whose rows are two tangents, then the unit vector `normal`.
[[nodiscard]] Mat3 frame_around(const Vec3& normal);

}  // namespace cairn
