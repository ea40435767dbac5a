#include "geometry/containment.hpp"

#include <algorithm>

namespace cairn {
namespace {

/// 1 if the ray from the origin along +x passes outward through the triangle, −1 if inward, else 0.
int crossing(const Vec3& a, const Vec3& b, const Vec3& c) {
  // Barycentric weights of the x axis, times twice the triangle's area as seen along it.
  const Vec3 weights{cross(b, c)[0], cross(c, a)[0], cross(a, b)[0]};
  const auto [least, greatest] = std::ranges::minmax(weights.components);
  const double ahead = dot(weights, {a[0], b[0], c[0]});
  if (least > 0 && ahead > 0) return 1;
  return greatest < 0 && ahead < 0 ? -1 : 0;
}

bool contains(const SurfaceIndex& index, const Vec3& point) {
  if (!index.surface->bounds().overlaps({point, point})) return false;
  const auto positions = index.surface->positions();
  int winding = 0;
  index.faces.for_each_overlap({point, {BoundingBox::far, point[1], point[2]}}, [&](int face) {
    const auto corner = [&](int i) {
      return positions[index.surface->topology().faces[face].nodes[i]] - point;
    };
    winding +=
        crossing(corner(0), corner(1), corner(2)) + crossing(corner(0), corner(2), corner(3));
  });
  return winding > 0;
}

}  // namespace

bool is_buried_in(const Surface& surface, const SurfaceIndex& other) {
  const SurfaceTopology& topology = surface.topology();
  const auto buried = [&](const Vec3& point, const Vec3& inward) {
    // A small skew shift keeps the ray off the edges of an aligned mesh.
    const Vec3 skew = topology.flush_tolerance * Vec3{0, 0.3183, 0.7071};
    return contains(other, point + topology.half_thickness * inward + skew);
  };
  for (int node = 0; node < std::ssize(topology.nodes); ++node) {
    if (buried(surface.positions()[node], surface.inward(node))) return true;
  }
  for (int face = 0; face < std::ssize(topology.faces); ++face) {
    if (buried(surface.face(face).centre, -surface.face(face).normal)) return true;
  }
  return false;
}

}  // namespace cairn
