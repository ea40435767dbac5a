#pragma once

#include <span>
#include <vector>

#include "body/obstacles/obstacle.hpp"
#include "dynamics/simulation.hpp"

namespace cairn {

/// How far the bodies of a group can fall from where they start. It is judged by the boxes around
/// the bodies, so a fall may be longer than this, but not shorter.
struct GroupFall {
  long long unsupported = 0;         ///< the bodies that have nothing under them, however far down
  long long first_unsupported = -1;  ///< the id of one, if they are not poured
  double least = BoundingBox::far;   ///< of the others' falls
  double greatest = 0;
};

/// One for each group on rank 0, and none on the other ranks or without gravity. `obstacles` are
/// the model's, at the start. Collective.
[[nodiscard]] std::vector<GroupFall> group_falls(const Model& model, const Simulation& simulation,
                                                 std::span<const Obstacle> obstacles,
                                                 const Communicator& ranks);

}  // namespace cairn
