#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

namespace cairn {

/// A contact that would close within the step. All is along its normal, and positive for parting.
struct Approach {
  double gap = 0;           ///< at the half step
  double velocity = 0;      ///< at the start of the step
  double acceleration = 0;  ///< until the impact; at most zero
};

/// The velocity at the end of the step that Newton's law asks for, or none if it is at most
/// `least`.
///
/// The bodies turn round at the half step, while they are still `gap` apart. So they leave at the
/// speed w that they would have there on their way back from the real impact. With the speed v at
/// the half step,  w² = e² (v² + 2 |a| gap) − 2 |a| gap.  A ball then rises to e² of its height.
[[nodiscard]] inline std::optional<double> rebound_velocity(const Approach& approach,
                                                            double restitution, double time_step,
                                                            double least) {
  const double half_change = approach.acceleration * time_step / 2;
  const double speed = -(approach.velocity + half_change);
  const double fall = -2 * approach.acceleration * std::max(0.0, approach.gap);
  const double squared = restitution * restitution * (speed * speed + fall) - fall;
  if (speed <= 0 || squared <= 0) return std::nullopt;
  const double velocity = std::sqrt(squared) + half_change;
  return velocity > least ? std::optional(velocity) : std::nullopt;
}

}  // namespace cairn
