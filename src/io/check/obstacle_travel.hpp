#pragma once

#include <map>
#include <span>

#include "body/obstacles/obstacle.hpp"
#include "model/model.hpp"
#include "observe/observations.hpp"

namespace cairn {

/// The most that an obstacle's surface reaches at a few thousand times of the run.
struct ObstacleTravel {
  double distance = 0;  ///< from its start
  double speed = 0;
};

/// For each group that moves, by its index, that of its first obstacle. A plane is measured under
/// the centres of the `groups` of bodies.
[[nodiscard]] std::map<int, ObstacleTravel> obstacle_travels(const Model& model,
                                                             std::span<const Obstacle> obstacles,
                                                             std::span<const GroupState> groups);

}  // namespace cairn
