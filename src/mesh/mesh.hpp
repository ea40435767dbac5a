#pragma once

#include <array>
#include <vector>

#include "core/vec3.hpp"

namespace cairn {

/// The nodes of an eight-node hexahedron in Exodus's and VTK's order: one face, anticlockwise as
/// seen from the opposite face, then that one.
using Hexahedron = std::array<int, 8>;

/// Four nodes, anticlockwise as seen from outside.
using Quadrilateral = std::array<int, 4>;

/// Hexahedra on nodes that are numbered from zero. A node need not be in use.
struct Mesh {
  std::vector<Vec3> nodes;
  std::vector<Hexahedron> elements;
};

/// The positions of an element's nodes.
inline std::array<Vec3, 8> corners(const Mesh& mesh, const Hexahedron& element) {
  std::array<Vec3, 8> positions;
  for (int i = 0; i < 8; ++i) positions[i] = mesh.nodes[element[i]];
  return positions;
}

}  // namespace cairn
