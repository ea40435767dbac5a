#include "geometry/faceted/node_contact.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "geometry/faceted/false_overlap.hpp"
#include "geometry/faceted/normal_cones.hpp"

namespace cairn {
namespace {

using Bend = SurfaceTopology::Bend;

/// A bit for each side with an overhang.
template <class Number>
[[gnu::always_inline]] inline auto sides_beyond(const std::array<Number, 4>& beyond) {
  const auto bit = [&](int side) {
    return beyond[side] > 0 ? std::int64_t{1} << side : std::int64_t{0};
  };
  return bit(0) | bit(1) | bit(2) | bit(3);
}

/// Whether (ξ, η) is off a face over one of its brinks.
bool is_over_brink(const Surface& surface, int face, double xi, double eta) {
  const auto beyond = surface.face(face).overhangs(xi, eta);
  return (sides_beyond(beyond) & surface.topology().faces[face].brinks) != 0;
}

/// Half the width, at `height`, of the wedge between the normals of two faces that share a side.
/// It opens above a crest and below a valley.
double half_wedge(const Vec3& normal, const Vec3& other, Bend bend, double height) {
  if (bend == (height > 0 ? Bend::valley : Bend::crest)) return 0;
  return std::abs(height) * std::min(1.0, norm(normal - other) / norm(normal + other));
}

/// How far the node's body reaches along `normal` from it, to about its middle or less.
double rise_to_middle(const Surface& surface, int node, const Vec3& normal) {
  const auto positions = surface.positions();
  double rise = surface.topology().half_thickness * dot(surface.inward(node), normal);
  for (const int next : surface.topology().nodes[node].neighbours) {
    rise = std::max(rise, dot(positions[next] - positions[node], normal) / 2);
  }
  return rise;
}

/// Whether the node's body is in front of the plane of a face, or no more than `depth` behind it.
bool is_in_front(const Surface& surface, int node, const BilinearFace& face, double depth) {
  const double height = dot(surface.positions()[node] - face.centre, face.normal) + depth;
  return height + rise_to_middle(surface, node, face.normal) > 0;
}

/// A point within 1e-4 of an edge's length from a quadrilateral's side is moved on to it. That
/// changes its lever by no more than a typical strain does, and in an aligned stack it leaves one
/// node of the four.
void set_point(const SurfaceTopology::Face& face, double xi, double eta, SurfacePoint& point) {
  const auto fraction = [](double natural) {
    const double exact = (1 + natural) / 2;
    return std::abs(exact) < 1e-4 ? 0 : (std::abs(1 - exact) < 1e-4 ? 1 : exact);
  };
  const double s = fraction(xi);
  const double t = fraction(eta);
  constexpr double third = 1.0 / 3;
  const auto weights = side_count(face.nodes) == 3
                           ? std::array{third - xi - eta, third + xi, third + eta, 0.0}
                           : std::array{(1 - s) * (1 - t), s * (1 - t), s * t, (1 - s) * t};
  // Which weights are zero cannot be foreseen, so each is written, and the next may replace it.
  int count = 0;
  for (int k = 0; k < 4; ++k) {
    point.weights[count] = weights[k];
    point.nodes[count] = face.nodes[k];
    count += weights[k] != 0 ? 1 : 0;
  }
  point.count = count;
}

/// Measures how far a node is beyond the sides of its face. False if that is too far.
bool measure_overhang(NodeFaceProjection& projection, const Surface& first, const Surface& second,
                      const ContactLimits& limits) {
  const int node = projection.node;
  const double height = projection.height;
  const BilinearFace& shape = second.face(projection.face);
  const SurfaceTopology::Face& links = second.topology().faces[projection.face];
  const auto beyond = shape.overhangs(projection.inner_xi, projection.inner_eta);
  // A sheet's rim has no inside, so it must itself be `flush` away from a brink.
  const double brink_setback = first.topology().nodes[node].on_rim ? limits.flush : 0;
  for (int side = 0; side < side_count(links.nodes); ++side) {
    const Bend bend = links.bends[side];
    const double setback = bend == Bend::brink ? brink_setback : 0;
    if (beyond[side] <= 0 && setback == 0) continue;
    const double overhang = beyond[side] * shape.overhang_unit(side) + setback;
    if (overhang <= 0) continue;
    if (bend == Bend::brink) return false;

    // A node on one slope must see the other coming, but not a node on the far side of a thin wall.
    const BilinearFace& next = second.face(links.beyond[side]);
    if (bend == Bend::valley && !is_in_front(first, node, next, -limits.flush)) return false;
    if (overhang > limits.flush &&
        overhang > limits.flush + half_wedge(shape.normal, next.normal, bend, height)) {
      if (bend != Bend::valley || overhang > limits.reach + std::abs(height)) return false;
      projection.across_valley = true;
    }
    projection.overhang = std::max(projection.overhang, overhang);
  }
  return true;
}

/// Above this height a node may touch a face whichever way it looks, if the step reaches so far
/// that its body could tumble in it.
double tumbling_clearance(const Surface& surface, const ContactLimits& limits) {
  const bool may_tumble = limits.reach > node_cone_slack * surface.topology().breadth;
  return may_tumble ? limits.flush : BoundingBox::far;
}

/// A body that is mostly beyond the middle of a wall belongs to the other side.
bool is_on_this_side(const NodeFaceProjection& projection, const Surface& first,
                     const Surface& second) {
  const BilinearFace& shape = second.face(projection.face);
  const double middle = second.topology().half_thickness + shape.warp;
  return projection.height >= -middle || is_in_front(first, projection.node, shape, middle);
}

/// Of a node's hovers over one patch, one that is inside its face, or `end`.
template <class Iterator>
Iterator inside_of(Iterator begin, Iterator end, const Surface& first, const Surface& second) {
  auto best = std::find_if(begin, end, [&](const NodeFaceProjection& projection) {
    return projection.is_inside && is_on_this_side(projection, first, second);
  });
  // A round hole is one patch, whose far side is in front of the node too.
  for (auto other = best; other != end && second.topology().sag > 0; ++other) {
    if (other->is_inside && std::abs(other->height) < std::abs(best->height)) best = other;
  }
  return best;
}

}  // namespace

/// Where blocks stand in line, most of these tests fail by a hair, which no branch foresees.
std::span<NodeFaceProjection> NodeToFaceSearch::sieve(const Surface& first, const Surface& second,
                                                      std::span<const FeaturePair> pairs,
                                                      const ContactLimits& limits) {
  const auto count = static_cast<int>(pairs.size());
  if (std::ssize(projections_) < count + 1) projections_.resize(count + 1);
  NodeFaceProjection* next = projections_.data();
  const double clearance = tumbling_clearance(first, limits);
  for (int begin = 0; begin < count; begin += simd_width) {
    const auto pair = [&](int lane) { return pairs[std::min(begin + lane, count - 1)]; };
    const auto nodes = load_records<NodePose>([&](int lane) -> const auto& {
      return first.node_pose(pair(lane).feature);
    });
    const auto faces = load_records<FaceChart>([&](int lane) -> const auto& {
      return second.face(pair(lane).target);
    });
    const SimdDouble height = dot(nodes.position - faces.centre, faces.normal);
    // Sideways overlap: a point a little inside the node's body must still be over the face.
    const auto inner =
        faces.place_under(nodes.position + (SimdDouble{} + limits.flush) * nodes.inward);
    const auto foot = faces.place_under(nodes.position);
    const auto is_near =
        height <= limits.reach + faces.warp && height >= -limits.depth - faces.warp &&
        (dot(nodes.inward, faces.normal) > nodes.min_rise || height > clearance) && inner.found > 0;

    const auto sides = sides_beyond(faces.overhangs(inner.xi, inner.eta));

    for (int lane = 0; lane < std::min(simd_width, count - begin); ++lane) {
      const auto [node, face] = pairs[begin + lane];
      *next = {.node = node,
               .face = face,
               .height = height[lane],
               .inner_xi = inner.xi[lane],
               .inner_eta = inner.eta[lane],
               .is_inside = sides[lane] == 0,
               .foot = {foot.xi[lane], foot.eta[lane], foot.found[lane]}};
      next += is_near[lane] & ((sides[lane] & second.topology().faces[face].brinks) == 0 ? 1 : 0);
    }
  }
  return {projections_.data(), next};
}

std::span<const NodeFaceProjection> NodeToFaceSearch::find(const Surface& first,
                                                           const Surface& second,
                                                           std::span<const FeaturePair> pairs,
                                                           const ContactLimits& limits) {
  const std::span<NodeFaceProjection> near = sieve(first, second, pairs, limits);
  const auto patch = [&](const NodeFaceProjection& projection) {
    return second.topology().faces[projection.face].patch;
  };
  auto kept = near.begin();
  for (auto begin = near.begin(), end = begin; begin != near.end(); begin = end) {
    while (end != near.end() && end->node == begin->node && patch(*end) == patch(*begin)) ++end;
    auto best = end;
    if (!first.topology().nodes[begin->node].on_rim) best = inside_of(begin, end, first, second);
    for (auto projection = best == end ? begin : end; projection != end; ++projection) {
      if (is_on_this_side(*projection, first, second) &&
          measure_overhang(*projection, first, second, limits) &&
          (best == end || projection->overhang < best->overhang))
        best = projection;
    }
    if (best != end) *kept++ = *best;
  }

  // A loop without branches overlaps the roots and divisions.
  const std::span<NodeFaceProjection> chosen{near.begin(), kept};
  for (NodeFaceProjection& projection : chosen) {
    const BilinearFace& shape = second.face(projection.face);
    const auto [xi, eta, found] = projection.foot;
    projection.normal =
        normalized(cross(shape.along_xi + eta * shape.twist, shape.along_eta + xi * shape.twist));
    projection.gap = dot(first.positions()[projection.node] - shape.at(xi, eta), projection.normal);
  }
  return chosen;
}

bool touches_face(const Surface& first, const Surface& second, const NodeFaceProjection& projection,
                  const ContactLimits& limits) {
  if (projection.foot.found <= 0 || projection.gap > limits.reach) return false;
  const BilinearFace& face = second.face(projection.face);
  const NodePose<double>& pose = first.node_pose(projection.node);
  if (dot(pose.inward, face.normal) <= pose.min_rise ||
      dives(first, projection.node, face.normal, node_cone_slack)) {
    // An impact on a nearer node may still swing this one against the face.
    return projection.gap > tumbling_clearance(first, limits) &&
           std::ranges::all_of(first.topology().nodes[projection.node].neighbours, [&](int next) {
             return dot(first.positions()[next] - face.centre, face.normal) > -limits.flush;
           });
  }
  return !(projection.gap < -limits.flush &&
           is_node_clear_of_face(first, projection.node, second, projection.face, projection.gap));
}

void set_contact_point(const Surface& first, const Surface& second,
                       const NodeFaceProjection& projection, const ContactLimits& limits,
                       bool is_swapped, FeatureContact& found) {
  const auto& face = second.topology().faces[projection.face];
  const Vec3& point = first.positions()[projection.node];
  ContactPoint& contact = found.contact;
  (is_swapped ? contact.second : contact.first) = SurfacePoint::at_node(projection.node);
  set_point(face, projection.foot.xi, projection.foot.eta,
            is_swapped ? contact.first : contact.second);
  contact.point = point;
  contact.normal = is_swapped ? -projection.normal : projection.normal;
  contact.gap = projection.gap;
  contact.size = std::min(first.topology().nodes[projection.node].size, face.size);
  double xi = 0;
  double eta = 0;
  found.doubtful = -projection.gap > limits.flush &&
                   second.face(projection.face)
                       .locate(point - projection.gap * first.inward(projection.node), xi, eta) &&
                   is_over_brink(second, projection.face, xi, eta);
}

}  // namespace cairn
