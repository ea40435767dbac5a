#pragma once

#include "geometry/outline_contact.hpp"

// Whether shapes really occupy the same space. This knows nothing of touches and their normals,
// and so can tell when the search for contacts has missed something.

namespace cairn {

/// How deeply two outlines overlap, to within a fifth, or zero if that is not more than `least`.
/// Only the second may be a plane or a sheet. The work is least if the first is the smaller.
[[nodiscard]] double intrusion_depth(const IndexedOutline& first, const IndexedOutline& second,
                                     double least);

/// A point that is well inside an ellipsoid or a closed surface, and moves with it.
[[nodiscard]] Vec3 inner_point(const Outline& outline);

/// Whether a point that went straight from `from` to `to` entered the outline on its way.
[[nodiscard]] bool path_enters(const Vec3& from, const Vec3& to, const IndexedOutline& outline);

}  // namespace cairn
