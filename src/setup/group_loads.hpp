#pragma once

#include <span>
#include <vector>

#include "body/loads/group_load.hpp"
#include "setup/body_templates.hpp"

namespace cairn {

/// The loads that act on no node, and what a signal adds to the model's gravity.
[[nodiscard]] std::vector<GroupLoad> group_loads_of(
    const Model& model, std::span<const std::vector<BodyTemplate>> templates);

}  // namespace cairn
