#pragma once

#include <optional>

#include "geometry/surface.hpp"
#include "geometry/touch.hpp"

namespace cairn {

/// Which gaps count as a touch between two surfaces. All three are lengths.
struct TouchLimits {
  double reach = 0;  ///< the widest gap
  double depth = 0;  ///< the deepest overlap
  double flush = 0;  ///< the least sideways overlap that can carry load
};

// Where cubes line up, a node lies on three faces at once and offers false normals. The tests
// below therefore ask for two things beyond a small gap.
//   1. The normal lies near both features' normal cones, so no part of one dives into the other.
//   2. The bodies overlap sideways by more than `flush`. So a sliding cube does not see the side of
//      the next cube in a flush floor.

/// A touch of two features. Its key is left for the caller.
struct FeatureTouch {
  Touch touch;

  /// The bodies overlap less sideways than along the normal, so there may be a shorter way apart.
  bool doubtful = false;

  double sine = 1;  ///< of the angle at which two ridges cross
};

inline SurfacePoint point_on(const SurfaceTopology::Ridge& ridge, double fraction) {
  return {{1 - fraction, fraction}, {ridge.nodes[0], ridge.nodes[1]}, 2};
}

/// Where a node is over a face, in the face's natural coordinates.
struct Hover {
  int face = 0;
  double xi = 0;
  double eta = 0;
  double overhang = 0;         ///< the length by which it is beyond a side, or zero
  bool across_valley = false;  ///< it is over the other slope, and only nears this face
};

/// Whether a node of `first` is closely over a face of `second`.
[[nodiscard]] std::optional<Hover> node_over_face(const Surface& first, int node,
                                                  const Surface& second, int face,
                                                  const TouchLimits& limits);

/// The touch of such a node, if it passes the remaining tests.
[[nodiscard]] std::optional<FeatureTouch> node_on_face(const Surface& first, int node,
                                                       const Surface& second, const Hover& hover,
                                                       const TouchLimits& limits);

/// A ridge of `first` across a ridge of `second`.
[[nodiscard]] std::optional<FeatureTouch> ridge_on_ridge(const Surface& first, int first_ridge,
                                                         const Surface& second, int second_ridge,
                                                         const TouchLimits& limits);

}  // namespace cairn
