#pragma once

#include <span>
#include <vector>

#include "geometry/faceted/feature_contact.hpp"
#include "geometry/faceted/near_features.hpp"

namespace cairn {

/// Where a node is over a face.
struct NodeFaceProjection {
  int node = 0;
  int face = 0;
  double height = 0;    ///< over the plane through the face's centre
  double inner_xi = 0;  ///< under a point a little inside the node's body
  double inner_eta = 0;
  bool is_inside = false;      ///< that place is beyond no side
  bool across_valley = false;  ///< it is over the other slope, and only nears this face
  double overhang = 0;         ///< the length by which it is beyond a side, or zero
  FacePlace<double> foot{};    ///< under the node itself
  Vec3 normal{};               ///< at the foot
  double gap = 0;
};

/// Finds the nodes of one surface that are closely over the faces of another.
class NodeToFaceSearch {
 public:
  /// A node of `first` is over each patch of `second` at most once, at the face that it is most
  /// inside. The result lasts until the next call.
  [[nodiscard]] std::span<const NodeFaceProjection> find(const Surface& first,
                                                         const Surface& second,
                                                         std::span<const FeaturePair> pairs,
                                                         const ContactLimits& limits);

 private:
  /// The pairs whose node is near its face, looks towards it, and is beyond none of its brinks.
  std::span<NodeFaceProjection> sieve(const Surface& first, const Surface& second,
                                      std::span<const FeaturePair> pairs,
                                      const ContactLimits& limits);

  std::vector<NodeFaceProjection> projections_;
};

/// Whether such a node passes the remaining tests.
[[nodiscard]] bool touches_face(const Surface& first, const Surface& second,
                                const NodeFaceProjection& projection, const ContactLimits& limits);

/// Fills in a blank contact point for it. With `is_swapped`, the node becomes the contact point's
/// second side.
void set_contact_point(const Surface& first, const Surface& second,
                       const NodeFaceProjection& projection, const ContactLimits& limits,
                       bool is_swapped, FeatureContact& found);

}  // namespace cairn
