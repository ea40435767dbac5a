#pragma once

#include "geometry/near_features.hpp"

namespace cairn {

/// Whether a point that is half_thickness inside `surface`, behind a node or the centre of a face,
/// is inside `other` too. The narrow phase cannot tell the way out of so deep an overlap.
[[nodiscard]] bool is_buried_in(const Surface& surface, const SurfaceIndex& other);

}  // namespace cairn
