#pragma once

#include "geometry/facets.hpp"

namespace cairn {

/// The wall of a tube along z, centred on the origin, as quadrilaterals. Its inner edges lie at
/// `inner_radius`, one of them at y = 0 and x > 0, and its outer edges `thickness` further out.
/// The lengths are positive, and there are at least three facets.
[[nodiscard]] Facets pipe_facets(double inner_radius, double thickness, double length, int facets);

}  // namespace cairn
