#pragma once

#include <mpi.h>

#include <array>
#include <vector>

#include "parallel/settings.hpp"

namespace cairn {

/// One rank's points, as the separate arrays that Zoltan2 takes.
struct PointArrays {
  std::vector<long long> ids;
  std::array<std::vector<double>, 3> coordinates;
  std::vector<double> costs;
};

/// The rank for each point. Collective.
///
/// Zoltan2 includes a header of Teuchos that is not valid C++20, so this file is C++17.
[[nodiscard]] std::vector<int> zoltan2_partition(const PointArrays& points,
                                                 const ParallelSettings& settings, MPI_Comm ranks);

}  // namespace cairn
