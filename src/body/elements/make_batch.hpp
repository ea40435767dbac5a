#pragma once

#include <memory>

#include "body/elements/corotated_batch.hpp"
#include "body/elements/lagrangian_batch.hpp"
#include "body/elements/supported_batch.hpp"

namespace cairn {

/// The batch that suits a prototype with finite elements.
[[nodiscard]] inline std::unique_ptr<Batch> element_batch(const Prototype& prototype,
                                                          BodyArrays& arrays, int first,
                                                          int count) {
  if (prototype.is_supported()) return supported_batch(prototype, arrays, first, count);
  return (prototype.is_lagrangian() ? lagrangian_batch : corotated_batch)(prototype, arrays, first,
                                                                          count);
}

}  // namespace cairn
