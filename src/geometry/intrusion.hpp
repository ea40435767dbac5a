#pragma once

#include "geometry/shape_contact.hpp"

// Whether shapes really occupy the same space. This knows nothing of contacts and their normals,
// and so can tell when the search for contacts has missed something.

namespace cairn {

/// How deeply two shapes overlap, to within a fifth, or zero if that is not more than `least`.
/// Only the second may be a plane or a sheet. The work is least if the first is the smaller.
[[nodiscard]] double intrusion_depth(const IndexedShape& first, const IndexedShape& second,
                                     double least);

/// A point that is well inside an ellipsoid or a closed surface, and moves with it.
[[nodiscard]] Vec3 inner_point(const PosedShape& posed);

/// Whether a point that went straight from `from` to `to` entered the shape on its way.
[[nodiscard]] bool path_enters(const Vec3& from, const Vec3& to, const IndexedShape& posed);

}  // namespace cairn
