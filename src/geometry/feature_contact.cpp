#include "geometry/feature_contact.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace cairn {
namespace {

/// Sines of the angles by which a normal may lie outside a node's and a ridge's normal cone.
constexpr double node_cone_slack = 0.25;
constexpr double ridge_cone_slack = 0.1;

/// How far a face reaches over a side that is no brink, in natural coordinates. It closes the
/// wedge between the normals of two faces on a convex surface.
constexpr double face_margin = 0.1;

/// How far (ξ, η) is beyond each side of a face.
std::array<double, 4> overhangs(double xi, double eta) {
  return {-1 - eta, xi - 1, eta - 1, -1 - xi};
}

/// Whether (ξ, η) is off the face over a brink, or by more than `margin` over another side.
bool is_off(const SurfaceTopology::Face& face, double xi, double eta, double margin) {
  const auto beyond = overhangs(xi, eta);
  for (int side = 0; side < 4; ++side) {
    if (beyond[side] > (face.brinks[side] ? 0 : margin)) return true;
  }
  return false;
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

/// Whether `outward` is near the normal cone of a ridge with the unit tangent `tangent`.
bool in_cone(const Surface& surface, const SurfaceTopology::Ridge& ridge, const Vec3& tangent,
             const Vec3& outward) {
  // normal × tangent points from the ridge into its left face, and out of its right face.
  const Vec3 across = cross(tangent, outward);
  return dot(surface.face(ridge.faces[0]).normal, across) <= ridge_cone_slack &&
         dot(surface.face(ridge.faces[1]).normal, across) >= -ridge_cone_slack;
}

/// The distance along a ridge's line, from the point at `fraction` of it to the nearer corner.
double distance_to_corner(const SurfaceTopology::Ridge& ridge, double length, double fraction) {
  return std::min(ridge.runs[0] + fraction * length, ridge.runs[1] + (1 - fraction) * length);
}

/// A point within 1e-4 of an edge's length from a side is moved on to it. That changes its lever by
/// no more than a typical strain does, and in an aligned stack it leaves one node of the four.
SurfacePoint point_on(const SurfaceTopology::Face& face, double xi, double eta) {
  const auto fraction = [](double natural) {
    const double exact = (1 + natural) / 2;
    return std::abs(exact) < 1e-4 ? 0 : (std::abs(1 - exact) < 1e-4 ? 1 : exact);
  };
  const double s = fraction(xi);
  const double t = fraction(eta);
  const std::array weights{(1 - s) * (1 - t), s * (1 - t), s * t, (1 - s) * t};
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
  if (height > limits.reach + shape.warp || height < -limits.depth - shape.warp ||
      dot(inward, shape.normal) <= 0) {
    return std::nullopt;
  }

  // Sideways overlap: a point a little inside the node's body must still be over the face.
  Hover hover{.face = face};
  if (!shape.locate(point + limits.flush * inward, hover.xi, hover.eta) ||
      is_off(second.topology().faces[face], hover.xi, hover.eta, face_margin)) {
    return std::nullopt;
  }
  hover.overhang = std::ranges::max(overhangs(hover.xi, hover.eta));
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
                        is_off(face, xi, eta, std::numeric_limits<double>::infinity());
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
  const Vec3 b_outward = second.face(b.faces[0]).normal + second.face(b.faces[1]).normal;
  const Vec3 normal = across / std::copysign(across_length, dot(across, b_outward));
  const double gap = -dot(offset, normal);
  if (gap > limits.reach || gap < -limits.depth) return std::nullopt;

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

  if (!in_cone(second, b, b_edge / b_length, normal) ||
      !in_cone(first, a, a_edge / a_length, -normal)) {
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
