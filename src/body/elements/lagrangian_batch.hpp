#pragma once

#include <memory>

#include "body/batch.hpp"

namespace cairn {

/// Total Lagrangian bodies with one prototype that has no supports.
///
/// A body's nodes are at q = c + Λ y, with y = X + d. Λ carries all the angular momentum, and turns
/// as a rigid body's does with the inertia that y gives. The rate of y has no momenta, and feels
/// the centrifugal and Coriolis loads, so the split is exact at any strain.
///
/// A stressed body's tangent resists a turn, so A acts only on changes without angular momentum.
/// With the three turns T of the body, Z = A⁻¹ M T and S = Tᵀ M Z, an impulse p gives
///   Δu = A⁻¹ p − Z S⁻¹ Zᵀ p + T (Tᵀ M T)⁻¹ Tᵀ p.
[[nodiscard]] std::unique_ptr<Batch> lagrangian_batch(const Prototype& prototype,
                                                      BodyArrays& arrays, int first, int count);

}  // namespace cairn
