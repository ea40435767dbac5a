#include "parallel/zoltan2.hpp"

#include <Zoltan2_BasicVectorAdapter.hpp>
#include <Zoltan2_PartitioningProblem.hpp>

namespace cairn {

std::vector<int> zoltan2_partition(const PointArrays& points, const ParallelSettings& settings,
                                   MPI_Comm ranks) {
  using Adapter = Zoltan2::BasicVectorAdapter<Zoltan2::BasicUserTypes<double, int, long long>>;
  const auto& [x, y, z] = points.coordinates;
  Adapter adapter(static_cast<int>(points.ids.size()), points.ids.data(), x.data(), y.data(),
                  z.data(), 1, 1, 1, true, points.costs.data(), 1);

  Teuchos::ParameterList parameters;
  parameters.set("algorithm", settings.partitioner == Partitioner::rcb ? "rcb" : "multijagged");
  parameters.set("imbalance_tolerance", settings.imbalance_tolerance);
  Zoltan2::PartitioningProblem<Adapter> problem(&adapter, &parameters, ranks);
  problem.solve();
  const auto* parts = problem.getSolution().getPartListView();
  return {parts, parts + points.ids.size()};
}

}  // namespace cairn
