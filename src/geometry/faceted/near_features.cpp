#include "geometry/faceted/near_features.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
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

/// Whether a point is outside the face's own box, if that is grown by `distance`.
bool is_far_from(const BilinearFace& face, const Vec3& point, double distance) {
  if (std::abs(dot(point - face.centre, face.normal)) > distance + face.warp) return true;
  double xi = 0;
  double eta = 0;
  if (!face.locate(point, xi, eta)) return false;
  const auto beyond = face.overhangs(xi, eta);
  for (int side = 0; side < face.sides; ++side) {
    // In a face that tapers, the unit holds only at the centre.
    if (beyond[side] * face.overhang_unit(side) > 2 * distance) return true;
  }
  return false;
}

/// The same for two ridges, by the distance of their lines and of their ends along each other.
bool are_far_apart(const RidgePose<double>& a, const RidgePose<double>& b, double distance) {
  const Vec3 across = cross(a.edge, b.edge);
  const Vec3 way = b.start - a.start;
  const auto parts = [&](const Vec3& axis) {
    const double own = dot(a.edge, axis);
    const double other = dot(b.edge, axis);
    const double gap =
        std::abs(dot(way, axis) + (other - own) / 2) - (std::abs(own) + std::abs(other)) / 2;
    return gap > distance * norm(axis);
  };
  return parts(across) || parts(cross(a.edge, across)) || parts(cross(b.edge, across)) ||
         parts(cross(a.edge, cross(way, a.edge))) || parts(a.edge) || parts(b.edge);
}

/// The features of a tree that may be near a surface. For a small one, a single search and a short
/// list take less time than a search for each of its own features.
class NearbyFeatures {
 public:
  /// is_near(feature, centre, radius) says whether it may come within a ball.
  template <class IsNear>
  NearbyFeatures(const BoxTree& tree, const Surface& surface, double distance,
                 const IsNear& is_near)
      : tree_(tree) {
    constexpr std::size_t few_nodes = 16;
    if (surface.positions().size() > few_nodes) return;
    const Vec3 centre = surface.bounds().centre();
    double radius = 0;
    for (const Vec3& node : surface.positions()) radius = std::max(radius, norm(node - centre));
    few_.emplace();
    tree.for_each_overlap(surface.bounds().grown(distance), [&](int feature) {
      if (is_near(feature, centre, radius + distance)) few_->push_back(feature);
    });
    if (few_->size() > 4 * few_nodes) few_.reset();
  }

  /// Calls visit(feature) for those that overlap `box`, and maybe others.
  template <class Visit>
  void for_each_near(const BoundingBox& box, const Visit& visit) const {
    if (!few_) return tree_.for_each_overlap(box, visit);
    std::ranges::for_each(*few_, visit);
  }

 private:
  const BoxTree& tree_;
  std::optional<std::vector<int>> few_;
};

NearbyFeatures faces_near(const Surface& surface, const SurfaceIndex& other, double distance) {
  return {other.faces, surface, distance, [&](int face, const Vec3& centre, double radius) {
            return !is_far_from(other.surface->face(face), centre, radius);
          }};
}

NearbyFeatures ridges_near(const Surface& surface, const SurfaceIndex& other, double distance) {
  return {other.ridges, surface, distance, [&](int ridge, const Vec3& centre, double radius) {
            return squared_distance(centre, other.surface->ridge_pose(ridge)) <= radius * radius;
          }};
}

std::vector<FeaturePair> nodes_near_faces(const Surface& surface, std::span<const int> nodes,
                                          const SurfaceIndex& other, double distance) {
  std::vector<FeaturePair> pairs;
  if (nodes.empty()) return pairs;
  const NearbyFeatures faces = faces_near(surface, other, distance);
  for (const int node : nodes) {
    const auto first = std::ssize(pairs);
    faces.for_each_near(box_around(surface, node, distance), [&](int face) {
      if (!is_far_from(other.surface->face(face), surface.positions()[node], distance) &&
          !faces_away(surface, node, *other.surface, face, distance))
        pairs.push_back({node, face});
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
  if (nodes.empty()) return pairs;
  const NearbyFeatures ridges = ridges_near(surface, other, distance);
  for (const int node : nodes) {
    ridges.for_each_near(box_around(surface, node, distance), [&](int ridge) {
      if (squared_distance(surface.positions()[node], other.surface->ridge_pose(ridge)) <=
              distance * distance &&
          may_meet(surface, node, *other.surface, ridge))
        pairs.push_back({node, ridge});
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
  const NearbyFeatures others = ridges_near(*first.surface, second, distance);
  for (int ridge = 0; ridge < std::ssize(ridges); ++ridge) {
    others.for_each_near(bounds_of(*first.surface, ridges[ridge]).grown(distance), [&](int other) {
      if (!are_far_apart(first.surface->ridge_pose(ridge), second.surface->ridge_pose(other),
                         distance))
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
