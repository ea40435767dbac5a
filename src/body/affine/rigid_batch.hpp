#pragma once

#include <memory>

#include "body/batch.hpp"

namespace cairn {

/// Rigid bodies, of any prototypes.
[[nodiscard]] std::unique_ptr<Batch> rigid_batch(BodyArrays& arrays, int first, int count);

}  // namespace cairn
