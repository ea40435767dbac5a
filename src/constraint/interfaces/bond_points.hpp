#pragma once

#include <vector>

#include "body/collision_shape.hpp"
#include "core/rigid_map.hpp"
#include "geometry/contact_point.hpp"
#include "geometry/faceted/near_features.hpp"

namespace cairn {

/// A material point of one side of a joint, or a mean over some.
struct BondEnd {
  Vec3 place{};                     ///< in that side's own frame
  std::vector<NodeWeight> terms{};  ///< on its surface's nodes, if it has any
};

/// Where two faces are joined.
struct BondPoint {
  BondEnd first{};
  BondEnd second{};
  double area = 0;
  double size = 0;  ///< of the part of the joint that it stands for

  // In the frame of the second side:
  Vec3 normal{};  ///< out of that
  Vec3 rest{};    ///< from the second end to the first, as they were joined
};

/// The points at which the faces of two undeformed shapes lie within `tolerance` of each other.
/// `placing` takes the first's frame to the second's, and a null `second` is the half-space z ≤ 0.
/// `index` may be that of the second's surface.
///
/// A mesh that can bend gets mortar rows, which pass on an even stress between any two meshes.
/// Otherwise each plane gets the corners of its outline and a point in the middle, whose areas have
/// the joint's centroid and its polar moment.
[[nodiscard]] std::vector<BondPoint> find_bond_points(const CollisionShape& first,
                                                      const CollisionShape* second,
                                                      const SurfaceIndex* index,
                                                      const RigidMap& placing, double tolerance);

}  // namespace cairn
