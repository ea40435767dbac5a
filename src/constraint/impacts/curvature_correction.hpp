#pragma once

#include <optional>
#include <span>

#include "body/body.hpp"
#include "body/obstacles/obstacle.hpp"
#include "constraint/contact.hpp"

namespace cairn {

/// Two round shapes that are still apart, and move in straight lines. Their normal turns as they
/// pass, so the gap along a fixed one would make bodies collide that only come close.
class CurvatureCorrection {
 public:
  /// None for any other contact. `velocities` are nodal, with the ghosts'.
  [[nodiscard]] static std::optional<CurvatureCorrection> of(const Contact& contact,
                                                             std::span<const Body> bodies,
                                                             std::span<const Obstacle> obstacles,
                                                             std::span<const Vec3> velocities);

  /// The gap's second derivative in time: V² / R, for the sideways speed V and the sum R of the
  /// radii of curvature along it.
  [[nodiscard]] double curving() const { return squared_norm(sideways_) / radius_; }

  /// If the shapes meet within `duration`, gives the contact the normal and the points of that
  /// impact.
  void aim(ContactPoint& geometry, double duration) const;

 private:
  Ellipsoid first_;
  Ellipsoid second_;
  Vec3 velocity_;  ///< of the first centre, less the second's
  Vec3 sideways_;
  double radius_ = 0;
};

}  // namespace cairn
