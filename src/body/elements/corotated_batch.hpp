#pragma once

#include <memory>

#include "body/batch.hpp"

namespace cairn {

/// Co-rotated finite-element bodies with one prototype.
///
/// A body's nodes are at q = c + Λ (X + d), with a small displacement d that has no rigid part.
/// With one rotation Λ a body, A⁻¹ = Λ A₀⁻¹ Λᵀ, so between the two rotations the whole batch takes
/// one matrix product.
[[nodiscard]] std::unique_ptr<Batch> corotated_batch(const Prototype& prototype, BodyArrays& arrays,
                                                     int first, int count);

}  // namespace cairn
