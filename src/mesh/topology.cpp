#include "mesh/topology.hpp"

#include <algorithm>
#include <utility>

#include "core/disjoint_sets.hpp"

namespace cairn {
namespace {

constexpr int unseen = -1;

using Quadrilateral = std::array<int, 4>;

constexpr std::array<Quadrilateral, 6> hexahedron_faces{
    {{0, 1, 5, 4}, {1, 2, 6, 5}, {2, 3, 7, 6}, {0, 4, 7, 3}, {0, 3, 2, 1}, {4, 5, 6, 7}}};

/// Copies `node` of `source` into `target` unless it is there, and returns its number in `target`.
int copy_node(const Mesh& source, int node, Mesh& target, std::vector<int>& new_numbers) {
  if (new_numbers[node] == unseen) {
    new_numbers[node] = static_cast<int>(target.nodes.size());
    target.nodes.push_back(source.nodes[node]);
  }
  return new_numbers[node];
}

void copy_element(const Mesh& source, Element element, Mesh& target,
                  std::vector<int>& new_numbers) {
  for (int& node : element) node = copy_node(source, node, target, new_numbers);
  target.elements.push_back(element);
}

}  // namespace

std::vector<Mesh> connected_pieces(const Mesh& mesh) {
  DisjointSets sets(mesh.nodes.size());
  for (const Element& element : mesh.elements) {
    for (const int node : element) sets.join(element[0], node);
  }
  std::vector<Mesh> pieces;
  std::vector<int> piece_of_set(mesh.nodes.size(), unseen);
  std::vector<int> new_numbers(mesh.nodes.size(), unseen);
  for (const Element& element : mesh.elements) {
    int& piece = piece_of_set[sets.find(element[0])];
    if (piece == unseen) {
      piece = static_cast<int>(pieces.size());
      pieces.emplace_back();
    }
    copy_element(mesh, element, pieces[piece], new_numbers);
  }
  return pieces;
}

std::vector<ElementFace> boundary_faces(const Mesh& mesh) {
  std::vector<std::pair<Quadrilateral, Quadrilateral>> faces;  // sorted nodes, oriented nodes
  for (const Element& element : mesh.elements) {
    for (Quadrilateral face : hexahedron_faces) {
      for (int& node : face) node = element[node];
      std::ranges::sort(faces.emplace_back(face, face).first);
    }
  }
  std::ranges::sort(faces);
  std::vector<ElementFace> boundary;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const bool shared = (i > 0 && faces[i - 1].first == faces[i].first) ||
                        (i + 1 < faces.size() && faces[i + 1].first == faces[i].first);
    if (!shared) boundary.push_back({faces[i].second});
  }
  return boundary;
}

Mesh with_boundary_nodes_first(const Mesh& mesh) {
  Mesh renumbered;
  std::vector<int> new_numbers(mesh.nodes.size(), unseen);
  for (const ElementFace& face : boundary_faces(mesh)) {
    for (const int node : face.corners) copy_node(mesh, node, renumbered, new_numbers);
  }
  for (const Element& element : mesh.elements) {
    copy_element(mesh, element, renumbered, new_numbers);
  }
  return renumbered;
}

}  // namespace cairn
