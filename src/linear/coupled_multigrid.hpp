#pragma once

#include <optional>
#include <span>
#include <vector>

#include "linear/multigrid_solver.hpp"

namespace cairn {

/// Multigrid for N = A + C. A is that of some solids, each with a hierarchy of its own. C couples
/// them at a few nodes, and has all of the matrix of any further unknowns.
///
/// The solids' prolongators serve as they are, however C changes, so each level has their Pᵀ A P
/// plus a Pᵀ C P that costs little. The further unknowns go down to the last level unchanged,
/// unless they are too many to factorise. All of it is collective.
class CoupledMultigrid {
 public:
  /// `blocks` has a part for each solid, and then one for the further unknowns. C is the sum over
  /// the ranks of `coupling`, whose rows and columns are `ids` of that numbering.
  CoupledMultigrid(std::span<MultigridSolver* const> solids, const StackedRuns& blocks,
                   const BlockMatrix& coupling, std::vector<long long> ids,
                   const Communicator& ranks);

  /// Takes another C, with the same pattern.
  void replace(const BlockMatrix& coupling);

  /// Whether so many further blocks are solved for exactly.
  [[nodiscard]] static bool factorises(long long blocks) { return blocks <= 3000; }

  /// x ≈ N⁻¹ b, for the blocks that this rank owns.
  void apply(std::span<const Vec3> b, std::span<Vec3> x) const { cycle_->apply(b, x); }
  [[nodiscard]] bool is_singular() const { return is_singular_; }

 private:
  /// The rows of a prolongator at which this rank's part of C has entries.
  struct Transfer {
    BlockMatrix rows;
    BlockMatrix columns;  ///< its transpose

    [[nodiscard]] BlockMatrix coarsen(const BlockMatrix& fine) const {
      return product(columns, product(fine, rows, columns.rows()), columns.rows());
    }
  };

  /// Fetches those rows from their owners, and replaces `ids` by those of their columns.
  [[nodiscard]] Transfer transfer_at(const CrsMatrix& prolongator, const RankRuns& fine,
                                     std::vector<long long>& ids) const;

  Communicator ranks_;
  std::vector<MatrixSum> matrices_;
  std::vector<Transfer> transfers_;
  std::optional<VCycle> cycle_;
  bool is_singular_ = false;
};

}  // namespace cairn
