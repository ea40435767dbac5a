#include "geometry/near_features.hpp"

#include <algorithm>
#include <utility>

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

/// Whether the node looks so far away from the face that no motion within `distance` can make them
/// touch.
bool faces_away(const Surface& surface, int node, const Surface& other, int face, double distance) {
  // Moving the ends of an edge by `distance` between them turns it by about distance / size.
  const double turn =
      distance / surface.topology().nodes[node].size + distance / other.topology().faces[face].size;
  return dot(normalized(surface.inward(node)), other.face(face).normal) < -turn;
}

std::vector<FeaturePair> nodes_near_faces(const Surface& surface, bool with_flat_nodes,
                                          const SurfaceIndex& other, double distance) {
  std::vector<FeaturePair> pairs;
  const auto positions = surface.positions();
  for (int node = 0; node < std::ssize(positions); ++node) {
    const bool flat = surface.topology().nodes[node].kind == SurfaceTopology::NodeKind::flat;
    if (flat && !with_flat_nodes) continue;
    const auto first = std::ssize(pairs);
    other.faces.for_each_overlap(BoundingBox{positions[node], positions[node]}.grown(distance),
                                 [&](int face) {
                                   if (!faces_away(surface, node, *other.surface, face, distance))
                                     pairs.push_back({node, face});
                                 });
    std::ranges::sort(pairs.begin() + first, pairs.end(), {}, [&](const FeaturePair& pair) {
      return std::pair(other.surface->topology().faces[pair.target].patch, pair.target);
    });
  }
  return pairs;
}

}  // namespace

SurfaceIndex::SurfaceIndex(const Surface& indexed)
    : surface(&indexed),
      faces(tree_of(indexed, indexed.topology().faces)),
      ridges(tree_of(indexed, indexed.topology().ridges)) {}

NearFeatures find_near_features(const SurfaceIndex& first, const SurfaceIndex& second,
                                double distance) {
  NearFeatures near;
  near.first_nodes = nodes_near_faces(*first.surface, true, second, distance);
  near.second_nodes = nodes_near_faces(*second.surface, false, first, distance);
  const auto& ridges = first.surface->topology().ridges;
  for (int ridge = 0; ridge < std::ssize(ridges); ++ridge) {
    second.ridges.for_each_overlap(bounds_of(*first.surface, ridges[ridge]).grown(distance),
                                   [&](int other) {
                                     near.ridges.push_back({ridge, other});
                                   });
  }
  return near;
}

}  // namespace cairn
