#include "io/check/preflight_estimate.hpp"

#include "setup/populate.hpp"

namespace cairn {

PreflightEstimate preflight_estimate(const Model& model, const Simulation& simulation,
                                     const Communicator& ranks) {
  const std::vector<Obstacle> obstacles = build_obstacles(model);
  return {group_falls(model, simulation, obstacles, ranks),
          obstacle_travels(model, obstacles, simulation.groups())};
}

}  // namespace cairn
