#pragma once

#include "body/prototype.hpp"

namespace cairn {

/// The longest step at which the explicit scheme is stable for a deformable body that is built for
/// it: 2 (√(1 + ξ²) − ξ) / ω, with the highest angular frequency ω and its damping ratio ξ = η ω
/// / 2. Of several materials, η is the largest.
[[nodiscard]] double stable_step(const Prototype& prototype);

}  // namespace cairn
