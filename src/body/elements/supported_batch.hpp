#pragma once

#include <memory>

#include "body/batch.hpp"

namespace cairn {

/// Finite-element bodies with one prototype that has supports, in either formulation.
///
/// A body's nodes are at q = c₀ + X + d, in a frame that neither moves nor turns. A held unknown's
/// velocity is the mean of its prescribed one from half step to half step, as an obstacle's is, so
/// at each half step it is exactly where it should be. With that change Δu_H, the others follow
/// from their rows of A Δu = h f + Hᵀ R. What is left over in the held rows is the reaction.
[[nodiscard]] std::unique_ptr<Batch> supported_batch(const Prototype& prototype, BodyArrays& arrays,
                                                     int first, int count);

}  // namespace cairn
