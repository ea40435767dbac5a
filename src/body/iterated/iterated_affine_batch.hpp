#pragma once

#include <memory>

#include "body/batch.hpp"

namespace cairn {

/// Pseudo-rigid bodies that iterate. Each has the forces of one tetrahedron of its volume, whose
/// strain is as even as its own.
[[nodiscard]] std::unique_ptr<Batch> iterated_affine_batch(BodyArrays& arrays, int first,
                                                           int count);

/// That element. It has a corner at the origin, and the others on the axes.
[[nodiscard]] Mesh tetrahedron_of(double volume);

}  // namespace cairn
