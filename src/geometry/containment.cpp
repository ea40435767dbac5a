#include "geometry/containment.hpp"

#include <algorithm>

namespace cairn {
namespace {

/// On which side of the edge from a to b the x axis passes. The two faces of an edge get opposite
/// answers whatever the rounding, and a tie goes as if the axis were at y = ε, z = ε².
int side_of_axis(const Vec3& a, const Vec3& b) {
  const bool in_order = a.components < b.components;
  const Vec3& from = in_order ? a : b;
  const Vec3& to = in_order ? b : a;
  for (const double term : {cross(from, to)[0], from[2] - to[2], to[1] - from[1]}) {
    if (term != 0) return (term > 0) == in_order ? 1 : -1;
  }
  return 0;
}

/// 1 if the ray from the origin along +x passes outward through the triangle, −1 if inward, else 0.
int crossing(const Vec3& a, const Vec3& b, const Vec3& c) {
  const int side = side_of_axis(a, b);
  const bool pierced = side == side_of_axis(b, c) && side == side_of_axis(c, a);
  return pierced && side * dot(a, cross(b, c)) > 0 ? side : 0;
}

/// Whether the segment passes through a sheet, from one side to the other.
bool pierces(const Vec3& from, const Vec3& to, const SurfaceIndex& sheet) {
  const Surface& surface = *sheet.surface;
  bool pierced = false;
  sheet.faces.for_each_overlap(BoundingBox::around(std::array{from, to}), [&](int face) {
    const BilinearFace& shape = surface.face(face);
    const double above = dot(from - shape.centre, shape.normal);
    const double below = dot(shape.centre - to, shape.normal);
    double xi = 0;
    double eta = 0;
    if (above > 0 && below >= 0 &&
        shape.locate(from + above / (above + below) * (to - from), xi, eta)) {
      pierced = pierced || std::ranges::max(shape.overhangs(xi, eta)) < 1e-9;
    }
  });
  return pierced;
}

Vec3 core_point(const Surface& surface, int node) {
  return surface.positions()[node] + surface.topology().half_thickness * surface.inward(node);
}

bool straddles(const Surface& surface, const SurfaceIndex& sheet) {
  const auto& nodes = surface.topology().nodes;
  for (int node = 0; node < std::ssize(nodes); ++node) {
    for (const int next : nodes[node].neighbours) {
      if (pierces(core_point(surface, node), core_point(surface, next), sheet)) return true;
    }
  }
  return false;
}

/// Whether the points half_thickness from `point` along each axis, both ways, are inside.
bool contains_deeply(const SurfaceIndex& index, const Vec3& point) {
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 shift;
    shift[axis] = index.surface->topology().half_thickness;
    if (!contains(index, point + shift) || !contains(index, point - shift)) return false;
  }
  return true;
}

}  // namespace

bool contains(const SurfaceIndex& index, const Vec3& point) {
  const Surface& surface = *index.surface;
  if (surface.topology().is_sheet || !surface.bounds().overlaps({point, point})) return false;
  int winding = 0;
  index.faces.for_each_overlap({point, {BoundingBox::far, point[1], point[2]}}, [&](int face) {
    const Facet& nodes = surface.topology().faces[face].nodes;
    const auto corner = [&](int i) { return surface.positions()[nodes[i]] - point; };
    for (int i = 2; i < side_count(nodes); ++i) {
      winding += crossing(corner(0), corner(i - 1), corner(i));
    }
  });
  return winding > 0;
}

bool is_buried_in(const Surface& surface, const SurfaceIndex& other) {
  if (other.surface->topology().is_sheet) return straddles(surface, other);
  const SurfaceTopology& topology = surface.topology();
  const auto buried = topology.is_sheet ? contains_deeply : contains;
  for (int node = 0; node < std::ssize(topology.nodes); ++node) {
    if (buried(other, core_point(surface, node))) return true;
  }
  for (int face = 0; face < std::ssize(topology.faces); ++face) {
    const BilinearFace& shape = surface.face(face);
    if (buried(other, shape.centre - topology.half_thickness * shape.normal)) return true;
  }
  return false;
}

}  // namespace cairn
