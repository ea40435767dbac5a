#pragma once

#include <span>
#include <vector>

#include "parallel/rank_runs.hpp"
#include "solver/body_space.hpp"

namespace cairn {

/// The rows of H that one rank multiplies with, whichever ranks found them.
struct RowPatch {
  std::vector<long long> row_ids;  ///< of each, as the ranks that found them number theirs in turn
  BlockMatrix rows;

  // For each column. The rank's own blocks of bodies that are not split come first.
  std::vector<long long> ids;  ///< among all blocks
  std::vector<char> is_split;
};

/// Cuts each large set of rows on split bodies into a patch for each rank, and leaves the other
/// rows where they are. `blocks` has a part for each solid, and then one for the other bodies.
/// Collective.
[[nodiscard]] RowPatch share_rows(const BodySpace& space, const StackedRuns& blocks,
                                  const Communicator& ranks);

}  // namespace cairn
