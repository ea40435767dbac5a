#pragma once

#include "model/model.hpp"

namespace cairn {

/// The peak bytes of a run on one rank in which the bodies are packed closely. It is found from the
/// counts of a valid model alone, without building it.
[[nodiscard]] double estimated_memory(const Model& model);

}  // namespace cairn
