#include "geometry/faceted/near_features.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "geometry/faceted/corner_contact.hpp"

namespace cairn {
namespace {

template <class Feature>
BoundingBox bounds_of(const Surface& surface, const Feature& feature) {
  BoundingBox box;
  for (const int node : feature.nodes) box.include(surface.positions()[node]);
  return box;
}

template <class Feature>
BoxTree tree_of(const Surface& surface, const std::vector<Feature>& features) {
  std::vector<BoundingBox> boxes;
  boxes.reserve(features.size());
  for (const Feature& feature : features) boxes.push_back(bounds_of(surface, feature));
  return BoxTree(boxes);
}

bool is_sharp(const SurfaceTopology::Node& node) {
  return node.kind != SurfaceTopology::NodeKind::flat;
}

BoundingBox box_around(const Surface& surface, int node, double distance) {
  return BoundingBox{surface.positions()[node], surface.positions()[node]}.grown(distance);
}

/// Whether the node looks so far away from the face that no motion within `distance` can make them
/// touch.
bool faces_away(const Surface& surface, int node, const Surface& other, int face, double distance) {
  if (surface.topology().nodes[node].on_rim) return false;
  // Moving the ends of an edge by `distance` between them turns it by about distance / size.
  const double turn =
      distance / surface.topology().nodes[node].size + distance / other.topology().faces[face].size;
  return dot(normalized(surface.inward(node)), other.face(face).normal) < -turn;
}

std::vector<FeaturePair> nodes_near_faces(const Surface& surface, std::span<const int> nodes,
                                          const SurfaceIndex& other, double distance) {
  std::vector<FeaturePair> pairs;
  for (const int node : nodes) {
    const auto first = std::ssize(pairs);
    other.faces.for_each_overlap(box_around(surface, node, distance), [&](int face) {
      if (!faces_away(surface, node, *other.surface, face, distance)) pairs.push_back({node, face});
    });
    std::ranges::sort(pairs.begin() + first, pairs.end(), {}, [&](const FeaturePair& pair) {
      return std::pair(other.surface->topology().faces[pair.target].patch, pair.target);
    });
  }
  return pairs;
}

std::vector<FeaturePair> nodes_near_ridges(const Surface& surface, std::span<const int> nodes,
                                           const SurfaceIndex& other, double distance) {
  std::vector<FeaturePair> pairs;
  for (const int node : nodes) {
    other.ridges.for_each_overlap(box_around(surface, node, distance), [&](int ridge) {
      if (may_meet(surface, node, *other.surface, ridge)) pairs.push_back({node, ridge});
    });
  }
  return pairs;
}

std::vector<int> sharp_nodes_in(const SurfaceIndex& index, const BoundingBox& box) {
  std::vector<int> nodes;
  index.sharp_node_tree.for_each_overlap(box,
                                         [&](int i) { nodes.push_back(index.sharp_nodes[i]); });
  std::ranges::sort(nodes);
  return nodes;
}

void drop_nodes_between(const Surface& surface, std::vector<int>& nodes) {
  std::erase_if(nodes, [&](int node) { return surface.topology().nodes[node].is_between; });
}

}  // namespace

SurfaceIndex::SurfaceIndex(const Surface& indexed)
    : surface(&indexed),
      faces(tree_of(indexed, indexed.topology().faces)),
      ridges(tree_of(indexed, indexed.topology().ridges)) {
  std::vector<BoundingBox> boxes;
  for (int node = 0; node < std::ssize(indexed.positions()); ++node) {
    if (!is_sharp(indexed.topology().nodes[node])) continue;
    sharp_nodes.push_back(node);
    boxes.push_back(box_around(indexed, node, 0));
  }
  sharp_node_tree = BoxTree(boxes);
}

NearFeatures find_near_features(const SurfaceIndex& first, const SurfaceIndex& second,
                                double distance) {
  std::vector<int> first_nodes(first.surface->positions().size());
  std::iota(first_nodes.begin(), first_nodes.end(), 0);
  std::vector<int> first_sharp = first.sharp_nodes;
  std::vector<int> second_nodes = sharp_nodes_in(second, first.surface->bounds().grown(distance));
  if (first.surface->topology().stays_flat && second.surface->topology().stays_flat) {
    drop_nodes_between(*first.surface, first_nodes);
    drop_nodes_between(*first.surface, first_sharp);
    drop_nodes_between(*second.surface, second_nodes);
  }

  NearFeatures near;
  near.first_nodes = nodes_near_faces(*first.surface, first_nodes, second, distance);
  near.second_nodes = nodes_near_faces(*second.surface, second_nodes, first, distance);
  near.first_corners = nodes_near_ridges(*first.surface, first_sharp, second, distance);
  near.second_corners = nodes_near_ridges(*second.surface, second_nodes, first, distance);
  const auto& ridges = first.surface->topology().ridges;
  for (int ridge = 0; ridge < std::ssize(ridges); ++ridge) {
    second.ridges.for_each_overlap(bounds_of(*first.surface, ridges[ridge]).grown(distance),
                                   [&](int other) {
                                     near.ridges.push_back({ridge, other});
                                   });
  }
  if (first.surface->topology().is_convex && second.surface->topology().is_convex) return near;
  first.faces.for_each_overlap(second.surface->bounds().grown(distance),
                               [&](int face) { near.first_faces.push_back(face); });
  second.faces.for_each_overlap(first.surface->bounds().grown(distance),
                                [&](int face) { near.second_faces.push_back(face); });
  return near;
}

}  // namespace cairn
