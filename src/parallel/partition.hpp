#pragma once

#include <span>
#include <vector>

#include "core/communicator.hpp"
#include "core/vec3.hpp"
#include "parallel/settings.hpp"

namespace cairn {

struct WeightedPoint {
  long long id = 0;  ///< the points of all ranks are numbered from zero
  Vec3 position{};
  double cost = 1;
};

/// Cuts space with Zoltan2 into one region of equal cost for each rank, and returns the rank for
/// each of this rank's points. Collective.
[[nodiscard]] std::vector<int> partition(std::span<const WeightedPoint> points,
                                         const ParallelSettings& settings,
                                         const Communicator& ranks);

/// The largest rank's load over the mean, or 1 if there is none. Collective.
[[nodiscard]] double imbalance(double load, const Communicator& ranks);

}  // namespace cairn
