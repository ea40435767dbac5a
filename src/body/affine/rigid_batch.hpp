#pragma once

#include <memory>

#include "body/batch.hpp"

namespace cairn {

/// Rigid bodies, of any prototypes.
[[nodiscard]] std::unique_ptr<Batch> rigid_batch(BodyArrays& arrays, int first, int count,
                                                 double time_step);

}  // namespace cairn
