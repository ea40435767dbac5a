#pragma once

#include "geometry/contact_point.hpp"
#include "geometry/shapes/surface.hpp"

namespace cairn {

/// Which gaps count as a contact point between two surfaces. All three are lengths.
struct ContactLimits {
  double reach = 0;  ///< the widest gap
  double depth = 0;  ///< the deepest overlap
  double flush = 0;  ///< the least sideways overlap that can carry load
};

// Where cubes line up, a node lies on three faces at once and offers false normals. The tests of
// nodes and ridges therefore ask for two things beyond a small gap.
//   1. The normal lies near both features' normal cones, so no part of one dives into the other.
//   2. The bodies overlap sideways by more than `flush`. So a sliding cube does not see the side of
//      the next cube in a flush floor.

/// A contact point of two features. Its key is left for the caller.
struct FeatureContact {
  ContactPoint contact;

  /// The bodies overlap less sideways than along the normal, so there may be a shorter way apart.
  bool doubtful = false;

  double sine = 1;  ///< of the angle at which two ridges cross
};

inline SurfacePoint point_on(const SurfaceTopology::Ridge& ridge, double fraction) {
  return {{1 - fraction, fraction}, {ridge.nodes[0], ridge.nodes[1]}, 2};
}

}  // namespace cairn
