#pragma once

#include <span>

#include "body/kinematics.hpp"
#include "core/mat3.hpp"
#include "geometry/contact_point.hpp"

namespace cairn {

/// A vector and a matrix, which a rigid or pseudo-rigid body keeps in a nodal array.
///
///   array        vector              matrix
///   positions    the centre c        F, so that the material point X is at c + F X
///   velocities   the centre's, v     L, so that the point at the arm r has v + L r
///   impulses     their sum Σ p       their dipole G = Σ p rᵀ
///
/// Its twelve numbers are the three rows of (vector | matrix). So a row fills a register of four
/// doubles, and its product with (1, r) is one component of the field at r.
struct AffineField {
  Vec3 vector{};
  Mat3 matrix{};

  static AffineField read(std::span<const Vec3> nodal) {
    const auto x = flat_view(nodal);
    return {{x[0], x[4], x[8]}, {{x[1], x[2], x[3]}, {x[5], x[6], x[7]}, {x[9], x[10], x[11]}}};
  }
  void write(std::span<Vec3> nodal) const {
    const auto x = flat(nodal);
    for (int i = 0; i < 3; ++i) {
      x[4 * i] = vector[i];
      for (int j = 0; j < 3; ++j) x[4 * i + 1 + j] = matrix[i][j];
    }
  }
  void add_to(std::span<Vec3> nodal) const {
    const AffineField old = read(nodal);
    AffineField{old.vector + vector, old.matrix + matrix}.write(nodal);
  }

  [[nodiscard]] Vec3 at(const Vec3& arm) const { return vector + matrix * arm; }
};

/// One row of an AffineField, or the weights (1, r) of a point, at any alignment.
using FieldRow = double __attribute__((vector_size(4 * sizeof(double)), aligned(8), may_alias));

/// The sum of two fields in a nodal array, each at the point of its weights, in the rows of
/// `frame`.
[[gnu::always_inline]] inline Vec3 sum_of_fields(const Mat3& frame, const Vec3* first,
                                                 const FieldRow& on_first, const Vec3* second,
                                                 const FieldRow& on_second) {
  const auto* const a = reinterpret_cast<const FieldRow*>(first);
  const auto* const b = reinterpret_cast<const FieldRow*>(second);
  const FieldRow x = on_first * a[0] + on_second * b[0];
  const FieldRow y = on_first * a[1] + on_second * b[1];
  const FieldRow z = on_first * a[2] + on_second * b[2];
  // To add up the lanes costs most, so it is done last, and for all three at once.
  const FieldRow t = frame[0][0] * x + frame[0][1] * y + frame[0][2] * z;
  const FieldRow s = frame[1][0] * x + frame[1][1] * y + frame[1][2] * z;
  const FieldRow n = frame[2][0] * x + frame[2][1] * y + frame[2][2] * z;
  const FieldRow ts =
      __builtin_shufflevector(t, s, 0, 4, 2, 6) + __builtin_shufflevector(t, s, 1, 5, 3, 7);
  const FieldRow nn = n + __builtin_shufflevector(n, n, 1, 0, 3, 2);
  const FieldRow sums =
      __builtin_shufflevector(ts, nn, 0, 1, 4, 5) + __builtin_shufflevector(ts, nn, 2, 3, 6, 7);
  return {sums[0], sums[1], sums[2]};
}

/// Adds an impulse, at the point of the weights `at`, to a field in a nodal array.
[[gnu::always_inline]] inline void add_to_field(Vec3* field, const FieldRow& at,
                                                const Vec3& impulse) {
  const FieldRow weights = at;  // a copy, which the stores cannot change
  for (int i = 0; i < 3; ++i) reinterpret_cast<FieldRow*>(field)[i] += impulse[i] * weights;
}

/// How a body's rigid motion answers to impulses, at the half step.
struct RigidCompliance {
  double inverse_mass = 0;
  Mat3 inverse_inertia{};  ///< in the axes of space
};

/// A batch of rigid or pseudo-rigid bodies.
class AffineResponder {
 public:
  virtual ~AffineResponder() = default;

  /// The change of a member's velocities from impulses, at the half step.
  [[nodiscard]] virtual AffineField answer(Response response, int member,
                                           const AffineField& impulse) const = 0;

  /// Adds the change of velocity at the point `arm`, for an impulse there. Both are in space.
  virtual void add_compliance(Response response, int member, const Vec3& arm, Mat3& sum) const = 0;

  [[nodiscard]] virtual RigidCompliance rigid_compliance(int member) const = 0;

  /// For a pseudo-rigid member: the velocity gradients of six modes; see BodyModes.
  virtual void write_stretching(int member, std::span<AffineField> modes) const = 0;
};

/// A contact keeps the weights (1, r) where it would keep those of nodes.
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
