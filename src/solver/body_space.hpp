#pragma once

#include <vector>

#include "linear/block_matrix.hpp"

namespace cairn {

class MultigridSolver;

/// H and A, for W = H A⁻¹ Hᵀ. The unknowns are the changes of the velocities of the bodies that
/// have a row on any rank, in blocks of three. A rank knows the blocks that it owns, which come
/// first, and those that its rows act on.
struct BodySpace {
  /// Of each block. They number the owned ones from zero, rank after rank.
  std::vector<long long> ids;
  BlockMatrix step_matrix;  ///< A, on the owned blocks
  BlockMatrix rows;         ///< H, which is not square, and whose columns are in no order

  struct SplitBlock {
    int solid = 0;
    long long id = 0;  ///< among its nodes
  };
  // The split bodies that have a row, which the above leave out, and the nodes of theirs that this
  // rank's rows act on. In H, their columns follow those of `ids`.
  std::vector<MultigridSolver*> solids;
  std::vector<SplitBlock> split_blocks;
};

}  // namespace cairn
