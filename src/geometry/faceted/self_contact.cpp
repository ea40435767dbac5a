#include "geometry/faceted/self_contact.hpp"

#include <algorithm>

namespace cairn {
namespace {

/// A unit vector that is well clear of the planes of a regular mesh.
constexpr Vec3 second_side{0.36, 0.48, 0.8};

/// Where the surfaces lie along that vector within this cosine, both sides offer all their nodes.
constexpr double both_sides = 0.15;

/// The normals of two faces that may soon touch have a cosine below this.
constexpr double cos_looking_at = -0.2;

/// Whether a face looks at another, and has a corner of that in front of it.
bool looks_at(const Surface& surface, int face, int other) {
  const BilinearFace& own = surface.face(face);
  return dot(own.normal, surface.face(other).normal) < cos_looking_at &&
         std::ranges::any_of(surface.topology().faces[other].nodes, [&](int node) {
           return dot(surface.positions()[node] - own.centre, own.normal) >
                  -deepest_self_overlap(surface.topology());
         });
}

bool node_looks_at(const Surface& surface, int node, int face) {
  return std::ranges::count(surface.topology().faces[face].nodes, node) == 0 &&
         std::ranges::any_of(surface.topology().nodes[node].faces, [&](const auto& around) {
           return looks_at(surface, around.face, face) && looks_at(surface, face, around.face);
         });
}

bool node_looks_at_ridge(const Surface& surface, int node, int ridge) {
  const SurfaceTopology::Ridge& edge = surface.topology().ridges[ridge];
  return std::ranges::count(edge.nodes, node) == 0 &&
         std::ranges::any_of(edge.faces,
                             [&](int face) { return node_looks_at(surface, node, face); });
}

}  // namespace

void keep_self_contacts(const Surface& surface, NearFeatures& near,
                        std::vector<FeaturePair>& facing) {
  const auto rise = [&](int face) { return dot(surface.face(face).normal, second_side); };
  std::erase_if(near.first_nodes, [&](const FeaturePair& pair) {
    return rise(pair.target) < -both_sides || !node_looks_at(surface, pair.feature, pair.target);
  });
  std::erase_if(near.second_nodes, [&](const FeaturePair& pair) {
    return rise(pair.target) >= -both_sides || !node_looks_at(surface, pair.feature, pair.target);
  });
  std::erase_if(near.ridges, [&](const FeaturePair& pair) {
    return pair.feature >= pair.target ||
           !std::ranges::all_of(surface.topology().ridges[pair.feature].nodes, [&](int node) {
             return node_looks_at_ridge(surface, node, pair.target);
           });
  });
  std::erase_if(near.first_corners, [&](const FeaturePair& pair) {
    return !node_looks_at_ridge(surface, pair.feature, pair.target);
  });
  near.second_corners.clear();
  std::erase_if(facing, [&](const FeaturePair& pair) {
    return rise(pair.target) <= rise(pair.feature) ||
           !looks_at(surface, pair.feature, pair.target) ||
           !looks_at(surface, pair.target, pair.feature);
  });
}

}  // namespace cairn
