#include "mesh/defects.hpp"

#include <algorithm>
#include <utility>

#include "mesh/hexahedron.hpp"

namespace cairn {
namespace {

std::optional<ElementDefect> find_defect(const Mesh& mesh, std::size_t index) {
  std::vector<int> sorted(mesh.elements[index].begin(), mesh.elements[index].end());
  std::ranges::sort(sorted);
  if (sorted.front() < 0 || std::cmp_greater_equal(sorted.back(), mesh.nodes.size())) {
    return ElementDefect{index, "uses a node that the mesh does not have",
                         "Number the nodes from zero"};
  }
  if (std::ranges::adjacent_find(sorted) != sorted.end()) {
    return ElementDefect{index, "is collapsed, as it uses one node twice",
                         "Mesh the body with hexahedra that have eight different nodes"};
  }
  const auto positions = corners(mesh, mesh.elements[index]);
  if (!std::ranges::all_of(positions, is_finite)) {
    return ElementDefect{index, "has a node with a coordinate that is NaN or infinite",
                         "Repair the mesh"};
  }
  if (is_inverted(positions)) {
    return ElementDefect{index, "is inverted or flat, as its Jacobian is not positive",
                         "Check the order of its nodes, or remesh around it"};
  }
  return std::nullopt;
}

}  // namespace

std::optional<ElementDefect> first_defect(const Mesh& mesh) {
  for (std::size_t index = 0; index < mesh.elements.size(); ++index) {
    if (auto defect = find_defect(mesh, index)) return defect;
  }
  return std::nullopt;
}

}  // namespace cairn
