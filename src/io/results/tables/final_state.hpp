#pragma once

#include <functional>
#include <vector>

#include "core/communicator.hpp"
#include "io/results/folder.hpp"
#include "observe/observations.hpp"

namespace cairn {

/// Gives this rank's bodies from one id to before another.
using BodiesBetween = std::function<std::vector<BodyState>(long long, long long)>;

/// Writes final.csv and placements.csv, a row for each of the `count` bodies of all ranks, in the
/// order of their ids. Collective.
void write_final_state(const ResultFolder& folder, long long count, const BodiesBetween& bodies,
                       const Communicator& ranks);

}  // namespace cairn
