#include "geometry/intrusion.hpp"

#include <algorithm>
#include <optional>

#include "geometry/burial.hpp"
#include "geometry/containment.hpp"
#include "geometry/round/separation.hpp"

namespace cairn {
namespace {

/// Calls visit(triangle) for the one or two triangles of a facet.
template <class Visit>
void for_each_triangle(std::span<const Vec3> x, const Facet& facet, const Visit& visit) {
  for (int i = 2; i < side_count(facet); ++i)
    visit(Triangle{x[facet[0]], x[facet[i - 1]], x[facet[i]]});
}

template <class Visit>
void for_each_triangle_in(const SurfaceIndex& index, const BoundingBox& box, const Visit& visit) {
  index.faces.for_each_overlap(box, [&](int face) {
    for_each_triangle(index.surface->positions(), index.surface->topology().faces[face].nodes,
                      visit);
  });
}

Vec3 area_of(const Triangle& t) { return cross(t[1] - t[0], t[2] - t[0]); }

bool is_over(const Vec3& point, const Triangle& t) {
  const Vec3 area = area_of(t);
  for (int i = 0; i < 3; ++i) {
    if (dot(cross(t[(i + 1) % 3] - t[i], point - t[i]), area) < 0) return false;
  }
  return area != Vec3{};
}

Vec3 nearest_on_segment(const Vec3& point, const Vec3& a, const Vec3& b) {
  if (a == b) return a;
  return a + std::clamp(dot(point - a, b - a) / squared_norm(b - a), 0.0, 1.0) * (b - a);
}

Vec3 nearest_on_triangle(const Vec3& point, const Triangle& t) {
  if (is_over(point, t)) {
    const Vec3 normal = normalized(area_of(t));
    return point - dot(point - t[0], normal) * normal;
  }
  Vec3 nearest = t[0];
  for (int i = 0; i < 3; ++i) {
    const Vec3 on_side = nearest_on_segment(point, t[i], t[(i + 1) % 3]);
    if (squared_norm(on_side - point) < squared_norm(nearest - point)) nearest = on_side;
  }
  return nearest;
}

std::optional<Vec3> piercing(const Vec3& from, const Vec3& to, const Triangle& t) {
  const double before = dot(from - t[0], area_of(t));
  const double after = dot(to - t[0], area_of(t));
  if ((before > 0) == (after > 0)) return std::nullopt;
  const Vec3 point = from + before / (before - after) * (to - from);
  return is_over(point, t) ? std::optional(point) : std::nullopt;
}

bool is_deep_inside(const Vec3& point, const SurfaceIndex& solid, double depth) {
  if (!solid.surface->bounds().grown(-depth).overlaps({point, point})) return false;
  bool is_shallow = false;
  for_each_triangle_in(solid, BoundingBox{point, point}.grown(depth), [&](const Triangle& t) {
    is_shallow = is_shallow || norm(nearest_on_triangle(point, t) - point) <= depth;
  });
  return !is_shallow && contains(solid, point);
}

/// A node of either is that deep in the other, or the second meets the first's core, which is what
/// is left of it without a skin of that depth. That also finds beams that cross, with no node
/// inside.
bool surfaces_intrude(const SurfaceIndex& first, const SurfaceIndex& second, double depth) {
  const Surface& own = *first.surface;
  const BoundingBox inner_bounds = own.bounds().grown(-depth / 2);
  if (!inner_bounds.overlaps(second.surface->bounds())) return false;
  bool is_near = false;
  bool intrudes = false;
  for_each_triangle_in(second, own.bounds(), [&](const Triangle& t) {
    is_near = true;
    for (const Vec3& x : t) intrudes = intrudes || is_deep_inside(x, first, depth);
  });
  if (!is_near) return is_deep_inside(own.positions()[0], second, depth);
  if (intrudes || std::ranges::any_of(own.positions(), [&](const Vec3& x) {
        return is_deep_inside(x, second, depth);
      }))
    return true;

  std::vector<Vec3> core(own.positions().begin(), own.positions().end());
  for (int node = 0; node < std::ssize(core); ++node) core[node] += depth * own.inward(node);
  // The way inward is only about right at an awkward node, so each meeting is measured.
  const auto is_in_core = [&](const Vec3& x) { return is_deep_inside(x, first, 0.8 * depth); };
  const auto pierce = [&](const Triangle& edges, const Triangle& face) {
    for (int i = 0; i < 3 && !intrudes; ++i) {
      const auto point = piercing(edges[i], edges[(i + 1) % 3], face);
      intrudes = point && is_in_core(*point);
    }
  };
  for (const SurfaceTopology::Face& face : own.topology().faces) {
    for_each_triangle(core, face.nodes, [&](const Triangle& t) {
      for_each_triangle_in(second, BoundingBox::around(t), [&](const Triangle& other) {
        pierce(t, other);
        pierce(other, t);
      });
    });
  }
  return intrudes || (contains(second, core[0]) && is_in_core(core[0]));
}

/// The map from an ellipsoid to the unit sphere, as its rows: L⁻¹ for the spread L Lᵀ.
Mat3 to_unit_sphere(const Ellipsoid& ellipsoid) {
  const Mat3& q = ellipsoid.spread;
  const Vec3 first = q[0] / std::sqrt(q[0][0]);
  const Vec3 rest = q[1] - first[1] * first;
  const Vec3 second = rest / std::sqrt(rest[1]);
  const Vec3 third{0, 0, std::sqrt(q[2][2] - first[2] * first[2] - second[2] * second[2])};
  return 1 / dot(first, cross(second, third)) *
         Mat3{cross(second, third), cross(third, first), cross(first, second)};
}

double depth_in_ellipsoid(const Ellipsoid& round, const SurfaceIndex& solid) {
  const Mat3 map = to_unit_sphere(round);
  double depth = 0;
  for_each_triangle_in(solid, round.bounds(), [&](Triangle t) {
    for (Vec3& x : t) x = map * (x - round.centre);
    const Vec3 nearest = nearest_on_triangle({}, t);
    const double distance = norm(nearest);
    if (distance >= 1 || distance == 0) return;
    depth = std::max(depth, (1 - distance) / norm(transpose_times(map, nearest / distance)));
  });
  // A long ellipsoid may have a shorter way out than along any one of those normals.
  const double min_radius = std::sqrt(min_eigenvalue_bound(round.spread));
  return contains(solid, round.centre) ? min_radius : std::min(depth, min_radius);
}

double exact_depth(const IndexedShape& first, const IndexedShape& second) {
  if (const auto* const* plane = std::get_if<const Plane*>(&second.posed)) {
    return depth_behind(first.posed, **plane);
  }
  const auto round = [](const IndexedShape& one) -> auto& {
    return *std::get<const Ellipsoid*>(one.posed);
  };
  if (first.index != nullptr) return depth_in_ellipsoid(round(second), *first.index);
  if (second.index != nullptr) return depth_in_ellipsoid(round(first), *second.index);
  const Ellipsoid& a = round(first);
  const Ellipsoid& b = round(second);
  if (a.radius > 0 && b.radius > 0) return a.radius + b.radius - norm(a.centre - b.centre);
  return -widest_separation(a.spread, b.spread, a.centre - b.centre, {}, 0).gap;
}

}  // namespace

double intrusion_depth(const IndexedShape& first, const IndexedShape& second, double least) {
  if (first.index == nullptr || second.index == nullptr) {
    const double depth = exact_depth(first, second);
    return depth > least ? depth : 0;
  }
  const double most = first.index->surface->topology().thickness;
  double depth = 0;
  for (double trial = least;
       trial < most && surfaces_intrude(*first.index, *second.index, trial);) {
    depth = trial;
    trial = 1.2 * depth;
  }
  return depth;
}

Vec3 inner_point(const PosedShape& posed) {
  if (const auto* const* round = std::get_if<const Ellipsoid*>(&posed)) return (*round)->centre;
  const Surface& surface = *std::get<const Surface*>(posed);
  if (surface.topology().has_valleys) {
    return surface.face(0).centre - surface.topology().half_thickness * surface.face(0).normal;
  }
  Vec3 sum;
  for (const Vec3& x : surface.positions()) sum += x;
  return sum / static_cast<double>(surface.positions().size());
}

bool path_enters(const Vec3& from, const Vec3& to, const IndexedShape& posed) {
  if (const auto* const* plane = std::get_if<const Plane*>(&posed.posed)) {
    return (*plane)->distance_to(from) > 0 && (*plane)->distance_to(to) <= 0;
  }
  if (const auto* const* round = std::get_if<const Ellipsoid*>(&posed.posed)) {
    const Mat3 map = to_unit_sphere(**round);
    return norm(nearest_on_segment({}, map * (from - (*round)->centre),
                                   map * (to - (*round)->centre))) < 1;
  }
  bool enters = false;
  for_each_triangle_in(*posed.index, BoundingBox::around(std::array{from, to}),
                       [&](const Triangle& t) { enters = enters || piercing(from, to, t); });
  return enters;
}

}  // namespace cairn
