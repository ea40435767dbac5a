#include "geometry/near_features.hpp"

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

std::vector<FeaturePair> nodes_near_faces(const Surface& surface, bool with_flat_nodes,
                                          const BoxTree& faces, double distance) {
  std::vector<FeaturePair> pairs;
  const auto positions = surface.positions();
  for (int node = 0; node < std::ssize(positions); ++node) {
    const bool flat = surface.topology().nodes[node].kind == SurfaceTopology::NodeKind::flat;
    if (flat && !with_flat_nodes) continue;
    faces.for_each_overlap(BoundingBox{positions[node], positions[node]}.grown(distance),
                           [&](int face) {
                             pairs.push_back({node, face});
                           });
  }
  return pairs;
}

}  // namespace

SurfaceIndex::SurfaceIndex(const Surface& indexed)
    : surface(&indexed),
      bounds(BoundingBox::around(indexed.positions())),
      faces(tree_of(indexed, indexed.topology().faces)),
      ridges(tree_of(indexed, indexed.topology().ridges)) {}

NearFeatures find_near_features(const SurfaceIndex& first, const SurfaceIndex& second,
                                double distance) {
  NearFeatures near;
  near.first_nodes = nodes_near_faces(*first.surface, true, second.faces, distance);
  near.second_nodes = nodes_near_faces(*second.surface, false, first.faces, distance);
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
