#pragma once

#include <array>
#include <vector>

#include "core/vec3.hpp"

namespace cairn {

/// The positions of three corners.
using Triangle = std::array<Vec3, 3>;

/// Four nodes, anticlockwise as seen from outside. A triangle repeats its third node.
using Facet = std::array<int, 4>;

inline int side_count(const Facet& facet) { return facet[3] == facet[2] ? 3 : 4; }

/// The boundary of a solid. Every node is in use.
struct Facets {
  std::vector<Vec3> nodes;
  std::vector<Facet> faces;
};

/// Removes the nodes that no face uses, and keeps the order of the others.
void drop_unused_nodes(Facets& facets);

}  // namespace cairn
