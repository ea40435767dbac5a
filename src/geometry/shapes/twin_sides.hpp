#pragma once

#include <span>
#include <vector>

#include "geometry/facets.hpp"

namespace cairn {

/// The side of a face that runs from its node `index` to the next.
struct FaceSide {
  int face = -1;
  int index = 0;
};

/// For each side of each face, the side that runs back along it, or a face of −1 if none does.
/// Where more than two faces share an edge, twins are those that look at each other across empty
/// space. So the front and the back of a sheet are twins only along its rim.
[[nodiscard]] std::vector<std::array<FaceSide, 4>> twin_sides(std::span<const Vec3> positions,
                                                              std::span<const Facet> faces);

}  // namespace cairn
