#include "geometry/faceted/convex_pair.hpp"

#include <algorithm>
#include <utility>

#include "geometry/faceted/corner_contact.hpp"

namespace cairn {
namespace {

constexpr int gilbert_steps = 5;

/// Features that look further aside cannot meet first, unless a body turns by about as much in a
/// step.
constexpr double facing_cosine = 0.5;

/// The node that is furthest along a direction.
const Vec3& support(const Surface& surface, const Vec3& direction) {
  const Vec3* best = surface.positions().data();
  double most = -BoundingBox::far;
  for (const Vec3& node : surface.positions()) {
    const double height = dot(node, direction);
    best = height > most ? &node : best;
    most = std::max(most, height);
  }
  return *best;
}

/// The point of the set first − second that is least far along the axis.
Vec3 least_difference(const Surface& first, const Surface& second, const Vec3& axis) {
  return support(first, -axis) - support(second, axis);
}

/// By Gilbert's method, which walks that set towards the origin. Returns the gap along the axis.
double improve_axis(const Surface& first, const Surface& second, double enough, Vec3& axis) {
  Vec3 point = first.bounds().centre() - second.bounds().centre();
  if (axis == Vec3{}) axis = point == Vec3{} ? Vec3{0, 0, 1} : normalized(point);
  Vec3 corner = least_difference(first, second, axis);
  double widest = dot(corner, axis);
  for (int step = 0; step < gilbert_steps && widest <= enough; ++step) {
    const Vec3 way = corner - point;
    if (way == Vec3{}) break;
    point += std::clamp(-dot(point, way) / squared_norm(way), 0.0, 1.0) * way;
    if (squared_norm(point) <= enough * enough / 16) break;  // the contacts will give the axis
    const Vec3 trial = normalized(point);
    corner = least_difference(first, second, trial);
    if (dot(corner, trial) <= widest) continue;
    widest = dot(corner, trial);
    axis = trial;
  }
  return widest;
}

void pair_nodes(const Surface& own, std::span<const int> nodes, const Surface& other,
                std::span<const int> faces, std::span<const int> ridges, double distance,
                std::vector<FeaturePair>& with_faces, std::vector<FeaturePair>& with_ridges) {
  with_faces.clear();
  with_ridges.clear();
  for (const int node : nodes) {
    const Vec3& point = own.positions()[node];
    const auto is_near = [&](int face) {
      return dot(point - other.face(face).centre, other.face(face).normal) <= distance;
    };
    // A node that is far in front of any face of a convex body is as far from all of it.
    if (!std::ranges::all_of(faces, is_near)) continue;
    for (const int face : faces) with_faces.push_back({node, face});
    if (own.topology().nodes[node].kind == SurfaceTopology::NodeKind::flat) continue;
    for (const int ridge : ridges) {
      if (squared_distance(point, other.ridge_pose(ridge)) <= distance * distance &&
          may_meet(own, node, other, ridge))
        with_ridges.push_back({node, ridge});
    }
  }
}

}  // namespace

void ConvexPair::Cap::assign(const Surface& surface, const Vec3& outward, double height,
                             double min_cosine) {
  const SurfaceTopology& topology = surface.topology();
  has_node.resize(topology.nodes.size());
  cosines.resize(topology.faces.size());
  // Which features stay cannot be foreseen, so each is written, and the next may replace it.
  const auto choose = [](std::vector<int>& chosen, std::size_t count, const auto& stays) {
    chosen.resize(count + 1);
    int kept = 0;
    for (int i = 0; i < static_cast<int>(count); ++i) {
      chosen[kept] = i;
      kept += stays(i);
    }
    chosen.resize(kept);
  };
  const auto has_any = [&](const auto& corners) {
    int any = 0;
    for (const int node : corners) any |= has_node[node];
    return any;
  };
  choose(nodes, has_node.size(), [&](int node) {
    has_node[node] = static_cast<int>(dot(surface.positions()[node], outward) >= height);
    return has_node[node] & static_cast<int>(!topology.nodes[node].is_between);
  });
  choose(faces, cosines.size(), [&](int face) {
    cosines[face] = dot(surface.face(face).normal, outward);
    return static_cast<int>(cosines[face] >= min_cosine) & has_any(topology.faces[face].nodes);
  });
  const auto order = [&](int face) { return std::pair(topology.faces[face].patch, face); };
  if (!std::ranges::is_sorted(faces, {}, order)) std::ranges::sort(faces, {}, order);
  choose(ridges, topology.ridges.size(), [&](int ridge) {
    const auto [left, right] = topology.ridges[ridge].faces;
    const double middle = (cosines[left] + cosines[right]) /
                          norm(surface.face(left).normal + surface.face(right).normal);
    return static_cast<int>(std::max({cosines[left], cosines[right], middle}) >= min_cosine) &
           has_any(topology.ridges[ridge].nodes);
  });
}

void ConvexPair::list_features(const Surface& first, const Surface& second, const Vec3& axis,
                               double distance, double min_cosine) {
  first_.assign(first, -axis, -dot(support(second, axis), axis) - distance, min_cosine);
  second_.assign(second, axis, dot(support(first, -axis), axis) - distance, min_cosine);
  pair_nodes(first, first_.nodes, second, second_.faces, second_.ridges, distance,
             near_.first_nodes, near_.first_corners);
  pair_nodes(second, second_.nodes, first, first_.faces, first_.ridges, distance,
             near_.second_nodes, near_.second_corners);
  near_.ridges.clear();
  for (const int ridge : first_.ridges) {
    for (const int other : second_.ridges) near_.ridges.push_back({ridge, other});
  }
}

/// It first tries the features that face along the axis. Those are enough if the nearest contact's
/// gap is about that along its normal, as its plane then parts the whole surfaces. An overlap may
/// have a shorter way out in any direction.
double ConvexPair::find(const Surface& first, const Surface& second, double reach,
                        NarrowPhase& narrow_phase, Vec3& axis,
                        std::vector<ContactPoint>& contacts) {
  const ContactLimits limits = narrow_phase.limits(first, second, reach);
  // A node counts as over a face until it is a few times the flush tolerance beyond its side.
  const double distance = limits.reach + 3 * limits.flush;
  if (!first.bounds().grown(distance).overlaps(second.bounds())) return 0;
  double widest = improve_axis(first, second, distance, axis);
  if (widest > distance) return 0;
  double overlap = 0;
  for (const double min_cosine : {facing_cosine, -2.0}) {
    list_features(first, second, axis, distance, min_cosine);
    overlap = narrow_phase.find(first, second, near_, reach, contacts);
    if (contacts.empty()) continue;
    const ContactPoint& nearest = *std::ranges::min_element(contacts, {}, &ContactPoint::gap);
    const double gap = dot(least_difference(first, second, nearest.normal), nearest.normal);
    if (gap > widest) {
      widest = gap;
      axis = nearest.normal;
    }
    if (gap >= std::max({nearest.gap, widest, 0.0}) - limits.flush) break;
  }
  return overlap;
}

}  // namespace cairn
