#pragma once

#include <algorithm>
#include <cmath>

#include "geometry/shapes/surface.hpp"

namespace cairn {

/// Sines of the angles by which a normal may lie outside a node's and a ridge's normal cone.
constexpr double node_cone_slack = 0.25;
constexpr double ridge_cone_slack = 0.1;

/// Whether an edge from the node dives against `normal`, at an angle whose sine exceeds `slack`.
inline bool dives(const Surface& surface, int node, const Vec3& normal, double slack) {
  const auto positions = surface.positions();
  return std::ranges::any_of(surface.topology().nodes[node].neighbours, [&](int neighbour) {
    const Vec3 edge = positions[neighbour] - positions[node];
    const double rise = dot(edge, normal);
    return -rise * std::abs(rise) > slack * slack * squared_norm(edge);
  });
}

/// The middle of a ridge's normal cone, with a length from 2 to 2√2. On a sheet's rim the normals
/// cancel, and the directions out of the two faces give it.
inline Vec3 bisector(const Surface& surface, const SurfaceTopology::Ridge& ridge,
                     const Vec3& tangent) {
  const Vec3& left = surface.face(ridge.faces[0]).normal;
  const Vec3& right = surface.face(ridge.faces[1]).normal;
  return left + right + cross(tangent, left - right);
}

/// Whether `outward` is near the normal cone of a ridge with the unit tangent `tangent`.
inline bool in_cone(const Surface& surface, const SurfaceTopology::Ridge& ridge,
                    const Vec3& tangent, const Vec3& outward) {
  // normal × tangent points from the ridge into its left face, and out of its right face.
  const Vec3 across = cross(tangent, outward);
  return dot(surface.face(ridge.faces[0]).normal, across) <= ridge_cone_slack &&
         dot(surface.face(ridge.faces[1]).normal, across) >= -ridge_cone_slack &&
         dot(bisector(surface, ridge, tangent), outward) > -1;
}

}  // namespace cairn
