#pragma once

#include <array>
#include <span>

#include "mesh/mesh.hpp"

namespace cairn {

/// A material point of a mesh.
struct MeshPoint {
  int element = 0;
  std::array<double, max_element_nodes> weights{};  ///< that element's shape functions there

  /// Of a field with a value at each node of the mesh.
  [[nodiscard]] Vec3 value_of(const Mesh& mesh, std::span<const Vec3> field) const {
    Vec3 sum;
    const Element& nodes = mesh.elements[element];
    for (int i = 0; i < nodes.size(); ++i) sum += weights[i] * field[nodes[i]];
    return sum;
  }
};

/// The point in the first element that holds it, or else a point of the mesh near it. The mesh must
/// have an element.
[[nodiscard]] MeshPoint locate_point(const Mesh& mesh, const Vec3& point);

}  // namespace cairn
