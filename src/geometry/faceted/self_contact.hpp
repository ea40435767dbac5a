#pragma once

#include <vector>

#include "geometry/faceted/near_features.hpp"

// A surface touches itself by the same search as another does, once its lists are cleared of what
// only seems near: features that meet at a node, and those that lie back to back across a wall.
// Each place of contact is listed from both of its sides, and the one whose outward normal is
// nearer to a fixed direction then takes the part of the second surface.

namespace cairn {

/// A point that is further behind a face of its own surface belongs to the wall's other side.
[[nodiscard]] inline double deepest_self_overlap(const SurfaceTopology& topology) {
  return topology.half_thickness / 2;
}

/// For the lists of a surface with itself. `facing` are the faces for mortar contact.
void keep_self_contacts(const Surface& surface, NearFeatures& near,
                        std::vector<FeaturePair>& facing);

}  // namespace cairn
