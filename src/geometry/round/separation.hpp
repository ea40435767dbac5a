#pragma once

#include "core/mat3.hpp"
#include "geometry/shapes/ellipsoid.hpp"

namespace cairn {

/// A search applies its last turn to first order, which leaves an error of about this.
inline constexpr double last_turn_squared = 1e-10;

/// How far apart two ellipsoids are along one direction.
struct Separation {
  Vec3 normal;     ///< a unit vector, from the second towards the first
  double gap = 0;  ///< negative for an overlap
  Vec3 arm;        ///< from the first's point that faces the second, to its centre
};

/// The signed distance between two ellipsoids, which is the greatest value on the unit sphere of
///
///   f(n) = n·d − √(nᵀ Q₁ n) − √(nᵀ Q₂ n).
///
/// Q is an ellipsoid's spread, and d = `offset` runs from the second centre to the first. The
/// second may be a point, Q₂ = 0. The search begins at `start`, unless that is zero, and returns
/// early with any direction whose gap exceeds `reach`.
///
/// An overlap that is deeper than the surfaces' radii of curvature may have several local maxima.
/// The result is then one within 0.1% of the greatest.
[[nodiscard]] Separation widest_separation(const Mat3& first, const Mat3& second,
                                           const Vec3& offset, const Vec3& start, double reach);

/// The same for two spheres.
[[nodiscard]] inline Separation separation_of_spheres(const Ellipsoid& first,
                                                      const Ellipsoid& second) {
  const Vec3 offset = first.centre - second.centre;
  const double distance = norm(offset);
  const Vec3 axis = distance > 0 ? offset / distance : Vec3{0, 0, 1};
  return {axis, distance - first.radius - second.radius, first.radius * axis};
}

}  // namespace cairn
