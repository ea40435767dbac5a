#pragma once

#include <optional>

#include "geometry/outline_contact.hpp"

namespace cairn {

/// How far an ellipsoid or a surface reaches behind a plane.
[[nodiscard]] double depth_behind(const Outline& outline, const Plane& plane);

/// If two outlines with bounds overlap too deeply for contact to part them, about how deeply.
/// `seen` is the overlap that the narrow phase finds, and `size` the lesser of their feature sizes.
[[nodiscard]] std::optional<double> burial_depth(const IndexedOutline& first,
                                                 const IndexedOutline& second, double seen,
                                                 double size);

}  // namespace cairn
