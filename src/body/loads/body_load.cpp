#include "body/loads/body_load.hpp"

#include <algorithm>
#include <map>

#include "mesh/face_loads.hpp"

namespace cairn {
namespace {

std::span<const int> nodes_of(const Mesh& mesh, const BodyLoad& load) {
  const auto set = std::ranges::find(mesh.node_sets, load.set, &NodeSet::label);
  if (load.on_sides || set == mesh.node_sets.end()) return {};
  return set->nodes;
}

}  // namespace

std::span<const Side> loaded_sides(const Mesh& mesh, const BodyLoad& load) {
  const auto set = std::ranges::find(mesh.side_sets, load.set, &SideSet::label);
  if (!load.on_sides || set == mesh.side_sets.end()) return {};
  return set->sides;
}

std::vector<ElementFace> loaded_faces(const Mesh& mesh, const BodyLoad& load) {
  std::vector<ElementFace> faces;
  for (const Side& side : loaded_sides(mesh, load)) {
    faces.push_back(face_of(mesh.elements[side.element], side.face));
  }
  return faces;
}

std::vector<NodeWeight> loaded_nodes(const Mesh& mesh, const BodyLoad& load) {
  std::map<int, double> weights;
  for (const int node : nodes_of(mesh, load)) weights[node] = 1;
  for (const ElementFace& face : loaded_faces(mesh, load)) {
    const auto shares = nodal_shares(mesh.nodes, face);
    for (int i = 0; i < face.node_count(); ++i) weights[face.node(i)] += shares[i];
  }
  std::vector<NodeWeight> nodes;
  nodes.reserve(weights.size());
  for (const auto& [node, weight] : weights) nodes.push_back({node, weight});
  return nodes;
}

bool has_same_set(const Mesh& a, const Mesh& b, const BodyLoad& load) {
  return std::ranges::equal(loaded_sides(a, load), loaded_sides(b, load)) &&
         std::ranges::equal(nodes_of(a, load), nodes_of(b, load));
}

}  // namespace cairn
