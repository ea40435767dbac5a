#pragma once

#include <span>
#include <vector>

#include "distribution/scene.hpp"

namespace cairn {

/// Where a body is to go, and where the contacts that it leads are.
struct Move {
  int owner = 0;
  int contact_rank = 0;
};

/// Two new partitions. The numbers are in the unit of body/cost.hpp, and the same on every rank.
struct Repartition {
  std::vector<Move> moves;     ///< for each owned body
  double max_bodies = 0;       ///< the largest work that a rank would have for its bodies
  double max_constraints = 0;  ///< and for its constraints
  double max_arrivals = 0;     ///< and once, to make ready the bodies that it gets
};

/// Partitions the bodies by their cost, and then the last step's constraints by theirs. The
/// constraints that a body leads go together. If they are even enough, they stay with their bodies,
/// which takes the fewest ghosts. Collective.
[[nodiscard]] Repartition plan_repartition(const Scene& scene, const ParallelSettings& settings);

/// Sends the bodies and the warm starts on their way, between steps. The contacts are then gone.
/// Collective.
void repartition(Scene& scene, std::span<const Move> moves);

}  // namespace cairn
