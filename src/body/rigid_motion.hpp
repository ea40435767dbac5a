#pragma once

#include "core/mat3.hpp"

namespace cairn {

/// Where a body's frame is, and how it moves. All vectors are in space.
struct RigidMotion {
  Vec3 centre{};
  Mat3 rotation = Mat3::identity();
  Vec3 velocity{};
  Vec3 angular_momentum{};  ///< about the centre

  /// The angular velocity. It and the inertia are in the body's own frame.
  [[nodiscard]] Vec3 own_spin(const Mat3& inverse_inertia) const {
    return inverse_inertia * transpose_times(rotation, angular_momentum);
  }

  /// Moves without force for `duration`, keeping both momenta and the kinetic energy.
  void coast(const Mat3& inverse_inertia, double duration);
};

}  // namespace cairn
