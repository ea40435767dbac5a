#include "geometry/feature_contact.hpp"

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

/// Sines of the angles by which a normal may lie outside a node's and a ridge's normal cone.
constexpr double node_cone_slack = 0.25;
constexpr double ridge_cone_slack = 0.1;

using Bend = SurfaceTopology::Bend;

/// Whether (ξ, η) is off a face over one of its brinks.
bool is_over_brink(const Surface& surface, int face, double xi, double eta) {
  const auto beyond = surface.face(face).overhangs(xi, eta);
  for (int side = 0; side < 4; ++side) {
    if (beyond[side] > 0 && surface.topology().faces[face].bends[side] == Bend::brink) return true;
  }
  return false;
}

/// How far a face reaches beyond a side, for a node at `height` over it. `core` is a point well
/// inside the node's body.
double margin(const Surface& surface, int face, int side, double height, const Vec3& core,
              const TouchLimits& limits) {
  const SurfaceTopology::Face& links = surface.topology().faces[face];
  if (links.bends[side] == Bend::brink) return 0;
  if (links.bends[side] == Bend::valley) {
    // A node on one slope must see the other coming, but not one on the far side of a thin wall.
    const BilinearFace& slope = surface.face(links.beyond[side]);
    return dot(core - slope.centre, slope.normal) > 0 ? limits.reach + std::abs(height) : 0;
  }
  // This closes the wedge between the normals of two faces, up to 30° apart.
  return limits.flush + 0.6 * std::abs(height);
}

/// Whether an edge from the node dives steeply against `normal`.
bool dives(const Surface& surface, int node, const Vec3& normal) {
  const auto positions = surface.positions();
  return std::ranges::any_of(surface.topology().nodes[node].neighbours, [&](int neighbour) {
    const Vec3 edge = positions[neighbour] - positions[node];
    const double rise = dot(edge, normal);
    return rise < 0 && rise * rise > node_cone_slack * node_cone_slack * squared_norm(edge);
  });
}

/// The middle of a ridge's normal cone, with a length from 2 to 2√2. On a sheet's rim the normals
/// cancel, and the directions out of the two faces give it.
Vec3 bisector(const Surface& surface, const SurfaceTopology::Ridge& ridge, const Vec3& tangent) {
  const Vec3& left = surface.face(ridge.faces[0]).normal;
  const Vec3& right = surface.face(ridge.faces[1]).normal;
  return left + right + cross(tangent, left - right);
}

/// Whether `outward` is near the normal cone of a ridge with the unit tangent `tangent`.
bool in_cone(const Surface& surface, const SurfaceTopology::Ridge& ridge, const Vec3& tangent,
             const Vec3& outward) {
  // normal × tangent points from the ridge into its left face, and out of its right face.
  const Vec3 across = cross(tangent, outward);
  return dot(surface.face(ridge.faces[0]).normal, across) <= ridge_cone_slack &&
         dot(surface.face(ridge.faces[1]).normal, across) >= -ridge_cone_slack &&
         dot(bisector(surface, ridge, tangent), outward) > -1;
}

/// The distance along a ridge's line, from the point at `fraction` of it to the nearer corner.
double distance_to_corner(const SurfaceTopology::Ridge& ridge, double length, double fraction) {
  return std::min(ridge.runs[0] + fraction * length, ridge.runs[1] + (1 - fraction) * length);
}

/// A point within 1e-4 of an edge's length from a quadrilateral's side is moved on to it. That
/// changes its lever by no more than a typical strain does, and in an aligned stack it leaves one
/// node of the four.
SurfacePoint point_on(const SurfaceTopology::Face& face, double xi, double eta) {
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
  SurfacePoint point;
  for (int k = 0; k < 4; ++k) {
    if (weights[k] == 0) continue;
    point.weights[point.count] = weights[k];
    point.nodes[point.count++] = face.nodes[k];
  }
  return point;
}

SurfacePoint point_on(const SurfaceTopology::Ridge& ridge, double fraction) {
  return {{1 - fraction, fraction}, {ridge.nodes[0], ridge.nodes[1]}, 2};
}

}  // namespace

std::optional<Hover> node_over_face(const Surface& first, int node, const Surface& second, int face,
                                    const TouchLimits& limits) {
  const BilinearFace& shape = second.face(face);
  const Vec3& point = first.positions()[node];
  const Vec3& inward = first.inward(node);
  const double height = dot(point - shape.centre, shape.normal);
  if (height > limits.reach + shape.warp || height < -limits.depth - shape.warp)
    return std::nullopt;

  // A sheet's rim looks both ways. Any other node must have its body in front of it.
  const bool on_rim = first.topology().nodes[node].on_rim;
  const double rise = dot(inward, shape.normal);
  if (rise <= (on_rim ? -node_cone_slack : 0)) return std::nullopt;

  // If the body's core is beyond the middle of the wall too, the node belongs to the other side.
  const double core_depth = first.topology().half_thickness;
  if (height + core_depth * rise < -second.topology().half_thickness - shape.warp)
    return std::nullopt;

  // Sideways overlap: a point a little inside the node's body must still be over the face. A rim
  // has no inside, so it must itself be that far from a brink.
  Hover hover{.face = face};
  if (!shape.locate(point + limits.flush * inward, hover.xi, hover.eta)) return std::nullopt;
  const auto beyond = shape.overhangs(hover.xi, hover.eta);
  const SurfaceTopology::Face& links = second.topology().faces[face];
  for (int side = 0; side < side_count(links.nodes); ++side) {
    const double setback = on_rim && links.bends[side] == Bend::brink ? limits.flush : 0;
    if (beyond[side] <= 0 && setback == 0) continue;
    const double overhang = beyond[side] * shape.overhang_unit(side) + setback;
    if (overhang > margin(second, face, side, height, point + core_depth * inward, limits)) {
      return std::nullopt;
    }
    hover.overhang = std::max(hover.overhang, overhang);
  }
  return hover;
}

std::optional<FeatureTouch> node_on_face(const Surface& first, int node, const Surface& second,
                                         const Hover& hover, const TouchLimits& limits) {
  const BilinearFace& shape = second.face(hover.face);
  const Vec3& point = first.positions()[node];
  double xi = hover.xi;
  double eta = hover.eta;
  if (dives(first, node, shape.normal) || !shape.locate(point, xi, eta)) return std::nullopt;

  const Vec3 normal =
      normalized(cross(shape.along_xi + eta * shape.twist, shape.along_eta + xi * shape.twist));
  const double gap = dot(point - shape.at(xi, eta), normal);
  if (gap > limits.reach) return std::nullopt;
  const auto& face = second.topology().faces[hover.face];
  const SurfacePoint under = point_on(face, xi, eta);
  const bool doubtful = -gap > limits.flush &&
                        shape.locate(point - gap * first.inward(node), xi, eta) &&
                        is_over_brink(second, hover.face, xi, eta);
  return FeatureTouch{{.first = SurfacePoint::at_node(node),
                       .second = under,
                       .point = point,
                       .normal = normal,
                       .gap = gap,
                       .size = std::min(first.topology().nodes[node].size, face.size)},
                      doubtful};
}

std::optional<FeatureTouch> ridge_on_ridge(const Surface& first, int first_ridge,
                                           const Surface& second, int second_ridge,
                                           const TouchLimits& limits) {
  const auto& a = first.topology().ridges[first_ridge];
  const auto& b = second.topology().ridges[second_ridge];
  const Vec3& a_start = first.positions()[a.nodes[0]];
  const Vec3& b_start = second.positions()[b.nodes[0]];
  const Vec3 a_edge = first.positions()[a.nodes[1]] - a_start;
  const Vec3 b_edge = second.positions()[b.nodes[1]] - b_start;
  const Vec3 offset = b_start - a_start;
  const Vec3 across = cross(a_edge, b_edge);
  const double across_squared = squared_norm(across);

  // The closest points of the two lines, as fractions of the edges times |across|². The small
  // excess keeps a crossing at a node from falling between two ridges.
  const Vec3 lever = cross(across, offset);
  const double a_scaled = dot(lever, b_edge);
  const double b_scaled = dot(lever, a_edge);
  constexpr double excess = 1e-6;
  if (!(std::min(a_scaled, b_scaled) > -excess * across_squared &&
        std::max(a_scaled, b_scaled) < (1 + excess) * across_squared)) {
    return std::nullopt;
  }

  const double across_length = std::sqrt(across_squared);
  const double height = -dot(offset, across) / across_length;
  if (std::abs(height) > std::max(limits.reach, limits.depth)) return std::nullopt;

  // Sideways overlap: how far either ridge must move across the other until its corner clears it.
  // Half of `flush` leaves no band in which neither this test nor a corner's own holds.
  const double a_fraction = a_scaled / across_squared;
  const double b_fraction = b_scaled / across_squared;
  const double a_length = norm(a_edge);
  const double b_length = norm(b_edge);
  const double sine = across_length / (a_length * b_length);
  const double sideways = sine * std::min(distance_to_corner(a, a_length, a_fraction),
                                          distance_to_corner(b, b_length, b_fraction));
  if (sideways < limits.flush / 2) return std::nullopt;

  const Vec3 a_tangent = a_edge / a_length;
  const Vec3 b_tangent = b_edge / b_length;
  const double sense = std::copysign(
      1.0, dot(across, bisector(second, b, b_tangent) - bisector(first, a, a_tangent)));
  const Vec3 normal = across / (sense * across_length);
  const double gap = sense * height;
  if (gap > limits.reach || gap < -limits.depth || !in_cone(second, b, b_tangent, normal) ||
      !in_cone(first, a, a_tangent, -normal)) {
    return std::nullopt;
  }
  return FeatureTouch{{.first = point_on(a, a_fraction),
                       .second = point_on(b, b_fraction),
                       .point = a_start + a_fraction * a_edge,
                       .normal = normal,
                       .gap = gap,
                       .size = std::min(a_length, b_length)},
                      sideways < -gap,
                      sine};
}

}  // namespace cairn
