#pragma once

#include "geometry/surface.hpp"

namespace cairn {

// A feature that is behind a face of a thin wall, or of a hull that tapers, may lie clear of it, on
// its far side. In a real overlap an edge of one of the two features enters the other body. These
// tests are slow, and are meant for the few gaps that are clearly negative.

/// Whether a node of `first`, at the negative `gap`, only seems to be under a face of `second`.
[[nodiscard]] bool is_node_clear_of_face(const Surface& first, int node, const Surface& second,
                                         int face, double gap);

/// Whether either surface is a hull, and their ridges only seem to have passed through each other.
[[nodiscard]] bool are_ridges_clear(const Surface& first, const SurfaceTopology::Ridge& first_ridge,
                                    const Surface& second,
                                    const SurfaceTopology::Ridge& second_ridge);

}  // namespace cairn
