#pragma once

#include <span>

#include "core/mat3.hpp"
#include "geometry/touch.hpp"

namespace cairn {

/// A vector and a matrix, as a rigid or pseudo-rigid body keeps them in a nodal array: the vector,
/// then the matrix's columns.
///
///   array        vector              matrix
///   positions    the centre c        F, so that the material point X is at c + F X
///   velocities   the centre's, v     L, so that the point at the arm r has v + L r
///   impulses     their sum Σ p       their dipole G = Σ p rᵀ
///
/// A contact then acts on such a body as it does on four nodes with the weights (1, r).
struct AffineField {
  Vec3 vector{};
  Mat3 matrix{};

  static AffineField read(std::span<const Vec3> nodal) {
    return {nodal[0], transposed({nodal[1], nodal[2], nodal[3]})};
  }
  void write(std::span<Vec3> nodal) const {
    const Mat3 columns = transposed(matrix);
    nodal[0] = vector;
    for (int i = 0; i < 3; ++i) nodal[i + 1] = columns[i];
  }
  void add_to(std::span<Vec3> nodal) const {
    const AffineField old = read(nodal);
    AffineField{old.vector + vector, old.matrix + matrix}.write(nodal);
  }

  [[nodiscard]] Vec3 at(const Vec3& arm) const { return vector + matrix * arm; }
};

inline SurfacePoint affine_point(const Vec3& arm) {
  return {{1, arm[0], arm[1], arm[2]}, {0, 1, 2, 3}, 4};
}

inline Vec3 arm_of(const SurfacePoint& point) {
  return {point.weights[1], point.weights[2], point.weights[3]};
}

/// Σ r × p, from the dipole Σ p rᵀ.
constexpr Vec3 moment_of(const Mat3& dipole) {
  return {dipole[2][1] - dipole[1][2], dipole[0][2] - dipole[2][0], dipole[1][0] - dipole[0][1]};
}

}  // namespace cairn
