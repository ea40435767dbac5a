#include "parallel/partition.hpp"

#include "parallel/zoltan2.hpp"

namespace cairn {
namespace {

PointArrays as_arrays(std::span<const WeightedPoint> points) {
  PointArrays arrays;
  for (const WeightedPoint& point : points) {
    arrays.ids.push_back(point.id);
    for (int axis = 0; axis < 3; ++axis) arrays.coordinates[axis].push_back(point.position[axis]);
    arrays.costs.push_back(point.cost);
  }
  return arrays;
}

}  // namespace

std::vector<int> partition(std::span<const WeightedPoint> points, const ParallelSettings& settings,
                           const Communicator& ranks) {
  const long long total = ranks.count(std::ssize(points));
  if (ranks.size() > 1 && total > ranks.size()) {
    return zoltan2_partition(as_arrays(points), settings, ranks.handle());
  }

  // There is one rank, or a rank for every point.
  std::vector<int> destinations;
  for (const WeightedPoint& point : points) {
    destinations.push_back(static_cast<int>(point.id % ranks.size()));
  }
  return destinations;
}

double imbalance(double load, const Communicator& ranks) {
  const double mean = ranks.sum(load) / ranks.size();
  const double largest = ranks.max(load);
  return mean > 0 ? largest / mean : 1;
}

}  // namespace cairn
