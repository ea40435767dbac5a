#pragma once

#include <optional>

#include "geometry/shape_contact.hpp"

namespace cairn {

/// How far an ellipsoid or a surface reaches behind a plane.
[[nodiscard]] double depth_behind(const PosedShape& posed, const Plane& plane);

/// If two shapes with bounds overlap too deeply for contact to part them, about how deeply.
/// `seen` is the overlap that the narrow phase finds, and `size` the lesser of their feature sizes.
[[nodiscard]] std::optional<double> burial_depth(const IndexedShape& first,
                                                 const IndexedShape& second, double seen,
                                                 double size);

}  // namespace cairn
