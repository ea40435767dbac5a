#include "geometry/shapes/convex_hull.hpp"

#include <algorithm>
#include <memory>
#include <string>

#include "geometry/bounding_box.hpp"

extern "C" {
#include <libqhull_r/qhull_ra.h>
}

namespace cairn {
namespace {

/// Whether the points stand clear of the plane of a large triangle among them.
bool span_a_volume(std::span<const Vec3> points) {
  const auto furthest = [&](auto distance) {
    return std::ranges::max(points, {}, [&](const Vec3& x) { return distance(x - points[0]); }) -
           points[0];
  };
  const Vec3 length = furthest([](const Vec3& x) { return squared_norm(x); });
  const Vec3 width = furthest([&](const Vec3& x) { return squared_norm(cross(length, x)); });
  const Vec3 normal = normalized(cross(length, width));
  const auto height = [&](const Vec3& x) { return std::abs(dot(normal, x)); };
  const double least = 1e-9 * norm(length);
  return norm(cross(normalized(length), width)) > least && height(furthest(height)) > least;
}

void free_qhull(qhT* qh) {
  int pieces = 0;
  int bytes = 0;
  qh_freeqhull(qh, False);
  qh_memfreeshort(qh, &pieces, &bytes);
}

/// Triangles over the indices of `points`, which have an extent near 1. None if Qhull fails.
std::vector<Facet> hull_triangles(std::span<Vec3> points) {
  qhT state;
  qh_zero(&state, stderr);
  const std::unique_ptr<qhT, decltype(&free_qhull)> qh(&state, free_qhull);
  // C-: merge faces that are coplanar but for rounding. Pp: do not warn of a thin hull.
  std::string options = "qhull C-1e-12 Pp";
  if (qh_new_qhull(qh.get(), 3, static_cast<int>(points.size()), flat(points).data(), False,
                   options.data(), nullptr, stderr) != 0) {
    return {};
  }

  std::vector<Facet> triangles;
  for (facetT* facet = qh->facet_list; facet->next != nullptr; facet = facet->next) {
    setT* vertices = qh_facet3vertex(qh.get(), facet);
    std::vector<int> ring(qh_setsize(qh.get(), vertices));
    for (int i = 0; i < std::ssize(ring); ++i) {
      ring[i] = qh_pointid(qh.get(), SETelemt_(vertices, i, vertexT)->point);
    }
    qh_settempfree(qh.get(), &vertices);
    // Qhull lists a face's corners clockwise, as seen from outside.
    for (int i = 2; i < std::ssize(ring); ++i) {
      triangles.push_back({ring[0], ring[i], ring[i - 1], ring[i - 1]});
    }
  }
  return triangles;
}

}  // namespace

std::optional<Facets> convex_hull(std::span<const Vec3> points) {
  if (points.size() < 4 || !std::ranges::all_of(points, is_finite)) return std::nullopt;
  const BoundingBox box = BoundingBox::around(points);
  const double extent = std::ranges::max((box.upper - box.lower).components);
  if (extent == 0) return std::nullopt;
  std::vector<Vec3> scaled;
  for (const Vec3& point : points) scaled.push_back((point - box.centre()) / extent);
  if (!span_a_volume(scaled)) return std::nullopt;

  Facets hull{.nodes = {points.begin(), points.end()}, .faces = hull_triangles(scaled)};
  if (hull.faces.empty()) return std::nullopt;
  drop_unused_nodes(hull);
  return hull;
}

}  // namespace cairn
