#pragma once

#include <string>
#include <vector>

#include "model/model.hpp"

namespace cairn {

/// The step of a dynamic stage, shortened so that a whole number of them fill it.
[[nodiscard]] double step_of(const Stage& stage);

/// The length of the model's first step, unless that is static.
[[nodiscard]] double first_step_of(const Model& model);

/// Its Time. With stages: their end, and their longest dynamic step, or else any increment.
[[nodiscard]] TimeSettings time_of(const Model& model);

[[nodiscard]] bool has_static_stage(const Model& model);

/// Of the stages in which a load acts, in order; none for all. A pretension's are the static ones.
[[nodiscard]] std::vector<int> stage_indices(const Model& model, const Load& load);

}  // namespace cairn
