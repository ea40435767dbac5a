#include "mesh/generators.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/lattice.hpp"

namespace cairn {
namespace {

/// The corners of the elements that fill a cell, among the cell's own corners and its centre, 8.
/// Opposite faces of the cell are cut alike, so neighbours conform.
std::vector<std::vector<int>> parts_of_cell(ElementType type) {
  switch (type) {
    case ElementType::tet4:
    case ElementType::tet10:
      return {{0, 1, 2, 6}, {0, 2, 3, 6}, {0, 3, 7, 6}, {0, 7, 4, 6}, {0, 4, 5, 6}, {0, 5, 1, 6}};
    case ElementType::wedge6:
      return {{0, 1, 2, 4, 5, 6}, {0, 2, 3, 4, 6, 7}};
    case ElementType::pyramid5:
      return {{0, 4, 5, 1, 8}, {1, 5, 6, 2, 8}, {2, 6, 7, 3, 8},
              {0, 3, 7, 4, 8}, {0, 1, 2, 3, 8}, {4, 7, 6, 5, 8}};
    default:
      return {{0, 1, 2, 3, 4, 5, 6, 7}};
  }
}

int add_node_between(Mesh& mesh, int first, int second) {
  mesh.nodes.push_back((mesh.nodes[first] + mesh.nodes[second]) / 2);
  return static_cast<int>(mesh.nodes.size()) - 1;
}

void divide_cells(Mesh& mesh, ElementType type) {
  const auto parts = parts_of_cell(type);
  for (Element cell : std::exchange(mesh.elements, {})) {
    if (type == ElementType::pyramid5) cell[8] = add_node_between(mesh, cell[0], cell[6]);
    for (const auto& part : parts) {
      Element& element = mesh.elements.emplace_back();
      element.type = type;
      std::ranges::transform(part, element.begin(), [&](int corner) { return cell[corner]; });
    }
  }
}

void add_middle_nodes(Mesh& mesh) {
  std::map<std::pair<int, int>, int> middles;
  for (Element& element : mesh.elements) {
    int next = corner_count(element.type);
    for (const auto [from, to] : middle_edges(element.type)) {
      const auto [middle, is_new] = middles.try_emplace(std::minmax(element[from], element[to]));
      if (is_new) middle->second = add_node_between(mesh, element[from], element[to]);
      element[next++] = middle->second;
    }
  }
}

/// Adds the side set and the node set of the plane where this axis has this coordinate.
void add_sets_on_plane(Mesh& mesh, const Label& label, int axis, double coordinate) {
  const auto is_on_plane = [&](int node) { return mesh.nodes[node][axis] == coordinate; };
  NodeSet nodes{label};
  for (int node = 0; node < std::ssize(mesh.nodes); ++node) {
    if (is_on_plane(node)) nodes.nodes.push_back(node);
  }
  SideSet sides{label};
  for (int e = 0; e < std::ssize(mesh.elements); ++e) {
    const Element& element = mesh.elements[e];
    if (std::ranges::none_of(element, is_on_plane)) continue;
    for (int side = 0; side < side_count(element.type); ++side) {
      if (std::ranges::all_of(face_of(element, side).corners, is_on_plane)) {
        sides.sides.push_back({e, side});
      }
    }
  }
  mesh.node_sets.push_back(std::move(nodes));
  mesh.side_sets.push_back(std::move(sides));
}

Mesh brick_mesh(const Vec3& size, const std::array<int, 3>& elements) {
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

}  // namespace

Mesh box_mesh(const Vec3& size, const std::array<int, 3>& elements, ElementType type) {
  Mesh mesh = brick_mesh(size, elements);
  divide_cells(mesh, type);
  add_middle_nodes(mesh);
  constexpr std::array names{"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"};
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    add_sets_on_plane(mesh, {face + 1, names[face]}, axis, size[axis] * (face % 2 - 0.5));
  }
  return mesh;
}

Mesh cube_stack_mesh(const std::array<int, 3>& count, double edge, int elements, double gap) {
  const Vec3 size{edge, edge, edge};
  const Mesh cube = brick_mesh(size, {elements, elements, elements});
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
