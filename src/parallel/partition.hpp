#pragma once

#include <span>
#include <vector>

#include "core/communicator.hpp"
#include "core/vec3.hpp"
#include "parallel/settings.hpp"

namespace cairn {

struct WeightedPoint {
  long long id = 0;  ///< no two points, on any ranks, have the same
  Vec3 position{};
  double cost = 1;
  int preferred_rank = 0;  ///< the rank that it had best stay on
};

/// From one of this rank's points, by its index, to any point, by its id.
struct PointLink {
  int from = 0;
  long long to = 0;
};

/// Cuts the points with Zoltan2 into one part of equal cost for each rank, and returns the rank for
/// each of this rank's points. A part goes to the rank that is home to most of it. The graph method
/// cuts few `links`, and the others cut space. Collective.
[[nodiscard]] std::vector<int> partition(std::span<const WeightedPoint> points, Partitioner method,
                                         const Communicator& ranks,
                                         std::span<const PointLink> links = {});

/// The same, where the homes are a partition of the same points by the same method, for other
/// costs. The new parts lie close to those.
[[nodiscard]] std::vector<int> partition_near_homes(std::span<const WeightedPoint> points,
                                                    Partitioner method, const Communicator& ranks,
                                                    std::span<const PointLink> links = {});

/// The method for points whose links are not yet known.
[[nodiscard]] inline Partitioner geometric_method(const ParallelSettings& settings) {
  return settings.partitioner == Partitioner::graph ? Partitioner::multi_jagged
                                                    : settings.partitioner;
}

/// The largest rank's load over the mean, or 1 if there is none. Collective.
[[nodiscard]] double imbalance(double load, const Communicator& ranks);

}  // namespace cairn
