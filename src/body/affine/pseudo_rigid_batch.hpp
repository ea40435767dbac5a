#pragma once

#include <memory>

#include "body/batch.hpp"

namespace cairn {

/// Pseudo-rigid bodies, of any prototypes: the material point X is at c + F X.
///
/// F = Λ G, where Λ carries all the angular momentum and Ġ none. The split is exact at any strain:
/// Λ coasts with the inertia that G gives, and G feels the centrifugal and Coriolis loads.
[[nodiscard]] std::unique_ptr<Batch> pseudo_rigid_batch(BodyArrays& arrays, int first, int count);

}  // namespace cairn
