#pragma once

#include "geometry/faceted/near_features.hpp"

namespace cairn {

/// Whether `point` is inside the surface. Nothing is inside a sheet.
[[nodiscard]] bool contains(const SurfaceIndex& index, const Vec3& point);

/// Whether the overlap is so deep that the narrow phase cannot tell the way out.
///
/// The core of `surface` is the points half_thickness behind its nodes and the centres of its
/// faces. It is buried in a solid that contains one of them, and in a sheet that passes between
/// two. A sheet is buried in a solid if a node or a centre is the solid's half_thickness inside.
[[nodiscard]] bool is_buried_in(const Surface& surface, const SurfaceIndex& other);

}  // namespace cairn
