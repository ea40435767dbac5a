#include "geometry/burial.hpp"

#include <algorithm>

#include "geometry/containment.hpp"

namespace cairn {
namespace {

/// The least shift that takes `inner` out through the plane of a face of `outer`.
double way_out(const PosedShape& inner, const IndexedShape& outer) {
  double least = BoundingBox::far;
  if (outer.index == nullptr) return least;
  const Surface& surface = *outer.index->surface;
  for (int f = 0; f < std::ssize(surface.topology().faces); ++f) {
    const double depth = depth_behind(inner, {surface.face(f).centre, surface.face(f).normal});
    if (depth > 0) least = std::min(least, depth);
  }
  return least;
}

bool is_inside(const PosedShape& inner, const IndexedShape& outer) {
  if (outer.index == nullptr) return false;
  const auto* const* round = std::get_if<const Ellipsoid*>(&inner);
  return round != nullptr ? contains(*outer.index, (*round)->centre)
                          : is_buried_in(*std::get<const Surface*>(inner), *outer.index);
}

}  // namespace

double depth_behind(const PosedShape& posed, const Plane& plane) {
  if (const auto* const* round = std::get_if<const Ellipsoid*>(&posed)) {
    return (*round)->extent(plane.normal) - plane.distance_to((*round)->centre);
  }
  double depth = 0;
  for (const Vec3& x : std::get<const Surface*>(posed)->positions()) {
    depth = std::max(depth, -plane.distance_to(x));
  }
  return depth;
}

std::optional<double> burial_depth(const IndexedShape& first, const IndexedShape& second,
                                   double seen, double size) {
  if (is_inside(first.posed, second) || is_inside(second.posed, first)) {
    return std::max(seen, std::min(way_out(first.posed, second), way_out(second.posed, first)));
  }
  const bool has_ellipsoid = first.index == nullptr || second.index == nullptr;
  return has_ellipsoid && seen > size / 4 ? std::optional(seen) : std::nullopt;
}

}  // namespace cairn
