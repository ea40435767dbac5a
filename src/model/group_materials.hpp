#pragma once

#include <string>
#include <vector>

#include "model/model.hpp"

namespace cairn {

/// Its own, and those of its blocks.
[[nodiscard]] std::vector<std::string> material_names(const Group& group);

/// Whether a group of finite-element bodies has another matrix at each step.
[[nodiscard]] bool refactorises(const Model& model, const Group& group);

/// Rubber has no law of its own at small strain, so it is Total Lagrangian whatever its group says.
[[nodiscard]] Formulation formulation_of(const Model& model, const Group& group);

}  // namespace cairn
