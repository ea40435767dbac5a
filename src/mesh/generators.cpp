#include "mesh/generators.hpp"

#include "core/lattice.hpp"

namespace cairn {

Mesh box_mesh(const Vec3& size, const std::array<int, 3>& elements) {
  const Lattice nodes{{elements[0] + 1, elements[1] + 1, elements[2] + 1}};
  Mesh mesh;
  for (long long n = 0; n < nodes.size(); ++n) {
    const auto cell = nodes.cell(n);
    Vec3& position = mesh.nodes.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      position[axis] = size[axis] * (static_cast<double>(cell[axis]) / elements[axis] - 0.5);
    }
  }
  const int row = nodes.count[0];
  const int layer = row * nodes.count[1];
  const Lattice cells{elements};
  for (long long e = 0; e < cells.size(); ++e) {
    const auto cell = cells.cell(e);
    const int low = cell[0] + row * cell[1] + layer * cell[2];
    const int high = low + layer;
    mesh.elements.emplace_back(Hexahedron{low, low + 1, low + row + 1, low + row, high, high + 1,
                                          high + row + 1, high + row});
  }
  return mesh;
}

Mesh cube_stack_mesh(const std::array<int, 3>& count, double edge, int elements, double gap) {
  const Vec3 size{edge, edge, edge};
  const Mesh cube = box_mesh(size, {elements, elements, elements});
  const Lattice cubes{count, size + Vec3{gap, gap, gap}};
  Mesh stack;
  for (long long c = 0; c < cubes.size(); ++c) {
    const auto first_node = static_cast<int>(stack.nodes.size());
    for (const Vec3& node : cube.nodes) stack.nodes.push_back(node + size / 2 + cubes.offset(c));
    for (Element element : cube.elements) {
      for (int& node : element) node += first_node;
      stack.elements.push_back(element);
    }
  }
  return stack;
}

}  // namespace cairn
