#pragma once

#include <span>

#include "geometry/facets.hpp"

namespace cairn {

/// Joins loose triangles into faces that share their nodes and whole edges, with any winding.
///
/// The tolerance is 2e-6 of the greatest coordinate, which covers single precision and seven digits
/// of text, and at most 1e-4 of the extent. Within it vertices merge, and an edge with one face is
/// split at the loose ends that lie on it (T-junctions). Triangles that are narrower, repeated or
/// not finite are dropped.
[[nodiscard]] Facets weld(std::span<const Triangle> triangles);

}  // namespace cairn
