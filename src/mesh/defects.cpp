#include "mesh/defects.hpp"

#include <algorithm>
#include <utility>

#include "mesh/element_map.hpp"
#include "mesh/topology.hpp"

namespace cairn {
namespace {

bool is_index(int index, std::size_t count) { return index >= 0 && std::cmp_less(index, count); }

std::optional<ElementDefect> find_defect(const Mesh& mesh, std::size_t index) {
  const Element& element = mesh.elements[index];
  if (!std::ranges::all_of(element, [&](int node) { return is_index(node, mesh.nodes.size()); })) {
    return ElementDefect{index, "uses a node that the mesh does not have",
                         "Number the nodes from zero"};
  }
  if (!is_index(element.block, std::max<std::size_t>(mesh.blocks.size(), 1))) {
    return ElementDefect{index, "is in a block that the mesh does not have",
                         "Give it an index into the mesh's blocks"};
  }
  Element sorted = element;
  std::ranges::sort(sorted);
  if (std::ranges::adjacent_find(sorted) != sorted.end()) {
    return ElementDefect{index, "is collapsed, as it uses one node twice",
                         "Use a wedge, a pyramid or a tetrahedron in its place"};
  }
  if (!std::ranges::all_of(element, [&](int node) { return is_finite(mesh.nodes[node]); })) {
    return ElementDefect{index, "has a node with a coordinate that is NaN or infinite",
                         "Repair the mesh"};
  }
  if (ElementMap(mesh, element).is_inverted()) {
    return ElementDefect{index, "is inverted or flat, as its Jacobian is not positive",
                         "Check the order of its nodes, or remesh around it"};
  }
  return std::nullopt;
}

std::optional<ElementDefect> find_mismatched_face(const Mesh& mesh) {
  if (std::ranges::none_of(mesh.elements, is_quadratic, &Element::type)) return std::nullopt;
  for (const auto& [earlier, later] : shared_sides(mesh)) {
    const ElementFace first = face_of(mesh.elements[earlier.element], earlier.face);
    const ElementFace second = face_of(mesh.elements[later.element], later.face);
    if (first.is_quadratic() != second.is_quadratic()) {
      return ElementDefect{
          static_cast<std::size_t>((first.is_quadratic() ? earlier : later).element),
          "has a quadratic face against the face of a linear element",
          "Give both blocks one order, or make them separate bodies"};
    }
    if (!std::ranges::is_permutation(first.middles, second.middles)) {
      return ElementDefect{static_cast<std::size_t>(later.element),
                           "shares the corners of a face with a neighbour but not its middle nodes",
                           "Merge the nodes that coincide"};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<ElementDefect> first_defect(const Mesh& mesh) {
  for (std::size_t index = 0; index < mesh.elements.size(); ++index) {
    if (auto defect = find_defect(mesh, index)) return defect;
  }
  return find_mismatched_face(mesh);
}

const Label* first_broken_set(const Mesh& mesh) {
  const auto has_side = [&](const Side& side) {
    return is_index(side.element, mesh.elements.size()) &&
           is_index(side.face, side_count(mesh.elements[side.element].type));
  };
  const auto has_node = [&](int node) { return is_index(node, mesh.nodes.size()); };
  for (const SideSet& set : mesh.side_sets) {
    if (!std::ranges::all_of(set.sides, has_side)) return &set.label;
  }
  for (const NodeSet& set : mesh.node_sets) {
    if (!std::ranges::all_of(set.nodes, has_node)) return &set.label;
  }
  return nullptr;
}

}  // namespace cairn
