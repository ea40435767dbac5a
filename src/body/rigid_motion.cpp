#include "body/rigid_motion.hpp"

#include <algorithm>
#include <cmath>

#include "core/rotation.hpp"

namespace cairn {
namespace {

/// The implicit midpoint rule on Euler's equations Π' = Π × I⁻¹ Π, which keeps their quadratic
/// invariants. Returns the turn of the body's frame. `momentum` is Π, in that frame.
Mat3 midpoint_turn(const Mat3& inverse_inertia, const Vec3& momentum, double duration) {
  Vec3 middle = momentum;
  for (int iteration = 0; iteration < 30; ++iteration) {
    const Vec3 before = middle;
    middle = momentum + duration / 2 * cross(middle, inverse_inertia * middle);
    if (squared_norm(middle - before) <= 1e-32 * squared_norm(momentum)) break;
  }
  // Cayley's rotation (I − a×)⁻¹ (I + a×), which is the rule's own.
  const Vec3 a = duration / 2 * (inverse_inertia * middle);
  const Mat3 skew = cross_matrix(a);
  return Mat3::identity() + 2 / (1 + squared_norm(a)) * (skew + skew * skew);
}

}  // namespace

void RigidMotion::coast(const Mat3& inverse_inertia, double duration) {
  centre += duration * velocity;
  // Turns of a tenth of a radian at most make the iteration above contract.
  const double angle = duration * norm(own_spin(inverse_inertia));
  const int parts = 1 + static_cast<int>(std::min(1000.0, 10 * angle));
  for (int part = 0; part < parts; ++part) {
    const Vec3 momentum = transpose_times(rotation, angular_momentum);
    rotation = rotation * midpoint_turn(inverse_inertia, momentum, duration / parts);
  }
  rotation = reorthogonalised(rotation);
}

}  // namespace cairn
