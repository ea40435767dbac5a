#pragma once

#include <optional>
#include <span>

#include "geometry/facets.hpp"

namespace cairn {

/// The triangles of the least convex solid around `points`. Its nodes are the points that stick
/// out, in their order. There is none if the points lie in a plane, to within 1e-9 of their extent,
/// or are not finite.
[[nodiscard]] std::optional<Facets> convex_hull(std::span<const Vec3> points);

}  // namespace cairn
