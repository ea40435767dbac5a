#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/communicator.hpp"
#include "linear/block_matrix.hpp"
#include "solver/linear/padded_block.hpp"

namespace cairn {

/// The LU factors, by Amesos2's KLU2, of a Tpetra matrix that is a sum of the ranks' parts. The
/// first rank holds them. Each function is collective.
class DistributedLu {
 public:
  /// This rank's part has `pattern`, whose rows and columns of blocks have these `ids`. The sum has
  /// `size` of them.
  DistributedLu(const BlockMatrix& pattern, std::span<const long long> ids, long long size,
                const Communicator& ranks);
  ~DistributedLu();
  DistributedLu(const DistributedLu&) = delete;
  DistributedLu& operator=(const DistributedLu&) = delete;

  /// False if the sum is singular.
  [[nodiscard]] bool factorise(std::span<const PaddedBlock> blocks);

  /// Replaces this rank's part of a right-hand side by the solution at all of its blocks.
  void solve(std::span<Vec3> vector);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cairn
