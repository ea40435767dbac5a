#pragma once

#include <vector>

#include "geometry/box_tree.hpp"
#include "geometry/shapes/surface.hpp"

namespace cairn {

/// Search trees over the faces, ridges and nodes of a surface, as it was when they were built.
struct SurfaceIndex {
  explicit SurfaceIndex(const Surface& indexed);

  const Surface* surface;
  BoxTree faces;
  BoxTree ridges;
  std::vector<int> sharp_nodes;  ///< those on a ridge
  BoxTree sharp_node_tree;       ///< over that list
};

struct FeaturePair {
  int feature = 0;
  int target = 0;
};

/// The features of two surfaces that are close enough to touch soon. A node's faces stand
/// together, patch by patch.
struct NearFeatures {
  std::vector<FeaturePair> first_nodes;     ///< a node of the first, a face of the second
  std::vector<FeaturePair> second_nodes;    ///< a node of the second, a face of the first
  std::vector<FeaturePair> ridges;          ///< a ridge of the first, a ridge of the second
  std::vector<FeaturePair> first_corners;   ///< a sharp node of the first, a ridge of the second
  std::vector<FeaturePair> second_corners;  ///< a sharp node of the second, a ridge of the first
  /// Those of each that are near the other's bounds, unless both are convex.
  std::vector<int> first_faces;
  std::vector<int> second_faces;
};

/// All pairs of features within `distance`, and some beyond it.
///
/// Two full passes of nodes against faces would lock. So the first surface, which should be the
/// finer, offers all its nodes, and the second only those that stick out. The work grows with
/// the size of the first, and with the part of the second that is near it.
[[nodiscard]] NearFeatures find_near_features(const SurfaceIndex& first, const SurfaceIndex& second,
                                              double distance);

}  // namespace cairn
