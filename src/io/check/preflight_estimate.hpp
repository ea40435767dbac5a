#pragma once

#include <map>
#include <vector>

#include "io/check/falls.hpp"
#include "io/check/obstacle_travel.hpp"

namespace cairn {

/// What is likely to happen in a run, as far as its start tells.
struct PreflightEstimate {
  std::vector<GroupFall> falls;
  std::map<int, ObstacleTravel> travels;
};

/// Of a simulation that has taken no step. Only rank 0 gets the falls. Collective.
[[nodiscard]] PreflightEstimate preflight_estimate(const Model& model, const Simulation& simulation,
                                                   const Communicator& ranks);

}  // namespace cairn
