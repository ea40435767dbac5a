#pragma once

#include "geometry/contact_point.hpp"
#include "geometry/faceted/near_features.hpp"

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

/// Whether a contact point of a node with a face, or of two ridges, is a real overlap, for surfaces
/// of any shape. It is if one of its features, drawn into its own body by a third of the depth, is
/// inside the other body or passes through its surface.
[[nodiscard]] bool is_real_overlap(const Surface& first, const Surface& second,
                                   const NearFeatures& near, const ContactPoint& contact);

}  // namespace cairn
