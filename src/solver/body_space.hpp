#pragma once

#include <vector>

#include "solver/block_matrix.hpp"

namespace cairn {

/// H and A, for W = H A⁻¹ Hᵀ. The unknowns are the changes of the velocities of the bodies that
/// have a row on any rank, in blocks of three. A rank knows the blocks that it owns, which come
/// first, and those that its rows act on.
struct BodySpace {
  /// Of each block. They number the owned ones from zero, rank after rank.
  std::vector<long long> ids;
  BlockMatrix step_matrix;  ///< A, on the owned blocks
  BlockMatrix rows;         ///< H, which is not square, and whose columns are in no order
};

}  // namespace cairn
