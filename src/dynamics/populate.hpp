#pragma once

#include <vector>

#include "body/bodies.hpp"
#include "body/obstacle.hpp"
#include "core/communicator.hpp"
#include "dynamics/model.hpp"

namespace cairn {

/// The moving bodies that this rank owns, as Zoltan2 shares them out, in the order of their ids.
/// Every rank's `library` gets the same prototypes. Collective.
[[nodiscard]] std::vector<BodySeed> seed_bodies(const Model& model, PrototypeLibrary& library,
                                                const Communicator& ranks);

/// All the obstacles, which every rank holds.
[[nodiscard]] std::vector<Obstacle> build_obstacles(const Model& model);

}  // namespace cairn
