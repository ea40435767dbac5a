#pragma once

#include "geometry/surface.hpp"

namespace cairn {

// A hull may taper to less than its half_thickness. A feature that is behind one of its own may
// then lie clear of it, on its far side. In a real overlap an edge of one of the two features
// enters the other body. Each test takes a time in proportion to the convex bodies' faces.

/// Whether `second` is a hull, and the node of `first` only seems to be under its face.
[[nodiscard]] bool is_node_clear_of_face(const Surface& first, int node, const Surface& second,
                                         int face);

/// Whether either surface is a hull, and their ridges only seem to have passed through each other.
[[nodiscard]] bool are_ridges_clear(const Surface& first, const SurfaceTopology::Ridge& first_ridge,
                                    const Surface& second,
                                    const SurfaceTopology::Ridge& second_ridge);

}  // namespace cairn
