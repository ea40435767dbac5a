#pragma once

#include <vector>

#include "body/bodies.hpp"
#include "body/obstacles/obstacle.hpp"
#include "core/communicator.hpp"
#include "setup/body_templates.hpp"

namespace cairn {

/// The bodies that this rank owns, poured ones aside, as Zoltan2 shares them out, in the order of
/// their ids. Collective.
[[nodiscard]] std::vector<BodySeed> seed_bodies(
    const Model& model, std::span<const std::vector<BodyTemplate>> templates,
    const Communicator& ranks);

/// All the obstacles, which every rank holds.
[[nodiscard]] std::vector<Obstacle> build_obstacles(const Model& model);

}  // namespace cairn
