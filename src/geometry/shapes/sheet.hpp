#pragma once

#include <span>

#include "geometry/facets.hpp"

namespace cairn {

/// A wall without thickness: the front and the back of each triangle, as a closed surface of no
/// volume. The two sides share their nodes only along a rim. The triangles may have any winding,
/// and are first mended as `weld` says. The result is empty if none has an area.
[[nodiscard]] Facets two_sided_sheet(std::span<const Triangle> triangles);

}  // namespace cairn
