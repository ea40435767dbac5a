#pragma once

#include <span>
#include <vector>

#include "body/obstacles/obstacle.hpp"
#include "constraint/joints/connection.hpp"
#include "setup/body_templates.hpp"

namespace cairn {

/// Each copy of each of the model's joints, in order, with the bodies that it holds. The obstacles
/// must be where they start. It does not communicate, and gives the same on every rank.
[[nodiscard]] std::vector<Connection> connections_of(
    const Model& model, std::span<const std::vector<BodyTemplate>> templates,
    std::span<const Obstacle> obstacles);

}  // namespace cairn
