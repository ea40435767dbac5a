#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "geometry/bounding_box.hpp"
#include "geometry/facets.hpp"

/// Distances between sets of triangles by trying every pair, with no code from the narrow phase.
namespace cairn::brute_force {

inline Vec3 normal_of(const Triangle& t) { return normalized(cross(t[1] - t[0], t[2] - t[0])); }

inline bool is_over(const Vec3& x, const Triangle& t) {
  const Vec3 normal = cross(t[1] - t[0], t[2] - t[0]);
  for (int i = 0; i < 3; ++i) {
    if (dot(cross(t[(i + 1) % 3] - t[i], x - t[i]), normal) < 0) return false;
  }
  return true;
}

/// From the side a → b of one triangle, with its end a, to another; zero if it passes through.
inline double side_distance(const Vec3& a, const Vec3& b, const Triangle& t) {
  const Vec3 normal = normal_of(t);
  const double from = dot(a - t[0], normal);
  const double to = dot(b - t[0], normal);
  if (from * to < 0 && is_over(a + from / (from - to) * (b - a), t)) return 0;
  double least = is_over(a, t) ? std::abs(from) : BoundingBox::far;
  for (int i = 0; i < 3; ++i) {
    const Vec3 u = b - a;
    const Vec3 v = t[(i + 1) % 3] - t[i];
    const Vec3 w = a - t[i];
    least = std::min(least, norm(w - std::clamp(dot(w, v) / dot(v, v), 0.0, 1.0) * v));
    // The least of |w + s u − r v|, by its normal equations. Parallel lines give no valid s.
    const double determinant = dot(u, u) * dot(v, v) - dot(u, v) * dot(u, v);
    const double s = (dot(u, v) * dot(v, w) - dot(v, v) * dot(u, w)) / determinant;
    const double r = (dot(u, u) * dot(v, w) - dot(u, v) * dot(u, w)) / determinant;
    if (s > 0 && s < 1 && r > 0 && r < 1) least = std::min(least, norm(w + s * u - r * v));
  }
  return least;
}

/// The least distance between two surfaces, which is zero if they cross.
inline double distance(std::span<const Triangle> first, std::span<const Triangle> second) {
  double least = BoundingBox::far;
  for (const Triangle& b : second) {
    const BoundingBox box = BoundingBox::around(b);
    for (const Triangle& a : first) {
      if (!BoundingBox::around(a).grown(least).overlaps(box)) continue;
      for (int i = 0; i < 3; ++i) {
        least = std::min({least, side_distance(a[i], a[(i + 1) % 3], b),
                          side_distance(b[i], b[(i + 1) % 3], a)});
      }
    }
  }
  return least;
}

/// The shortest shift that parts two convex solids, by the separating axis theorem.
inline double depth(std::span<const Triangle> first, std::span<const Triangle> second) {
  const auto furthest = [](std::span<const Triangle> solid, const Vec3& axis) {
    double most = -BoundingBox::far;
    for (const Triangle& t : solid) {
      most = std::max({most, dot(t[0], axis), dot(t[1], axis), dot(t[2], axis)});
    }
    return most;
  };
  double least = BoundingBox::far;
  const auto try_axis = [&](const Vec3& axis) {
    if (axis != Vec3{}) least = std::min(least, furthest(first, axis) + furthest(second, -axis));
  };
  for (const Triangle& b : second) try_axis(-normal_of(b));
  for (const Triangle& a : first) {
    try_axis(normal_of(a));
    // Each edge is run both ways, so one way of the first's gives both signs of every axis.
    for (int i = 0; i < 3; ++i) {
      const Vec3 edge = a[(i + 1) % 3] - a[i];
      if (edge.components < Vec3{}.components) continue;
      for (const Triangle& b : second) {
        for (int j = 0; j < 3; ++j) try_axis(normalized(cross(edge, b[(j + 1) % 3] - b[j])));
      }
    }
  }
  return least;
}

}  // namespace cairn::brute_force
