#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "core/trilinos.hpp"
#include "linear/block_matrix.hpp"
#include "parallel/rank_runs.hpp"

namespace cairn {

/// Views the compressed rows of a matrix.
struct SparseRows {
  std::span<const std::size_t> starts{};
  std::span<const int> columns{};
  std::span<const double> values{};

  [[nodiscard]] int size() const {
    return starts.empty() ? 0 : static_cast<int>(starts.size()) - 1;
  }
};

/// This rank's rows of a matrix.
[[nodiscard]] SparseRows rows_of(const CrsMatrix& matrix);
/// The number, over all ranks, of each column of those.
[[nodiscard]] std::vector<long long> column_ids_of(const CrsMatrix& matrix);

/// A run of the rows that a rank owns.
struct RowSlab {
  SparseRows rows{};
  std::vector<long long> column_ids{};
};

/// A distributed matrix: rows that stay as they are, plus blocks that any rank adds and may change.
/// All of it is collective.
class MatrixSum {
 public:
  /// The slabs give a rank's first rows, and any others are empty. The block (i, j) of `added` goes
  /// to (ids[i], ids[j]). `rows` and `columns` count blocks. No argument need outlive the call.
  MatrixSum(std::span<const RowSlab> slabs, const BlockMatrix& added,
            std::span<const long long> ids, const RankRuns& rows, const RankRuns& columns,
            const Communicator& ranks);

  /// Replaces the added blocks by others in the same pattern.
  void replace_added(std::span<const Mat3> blocks);

  [[nodiscard]] const Teuchos::RCP<const CrsMatrix>& matrix() const { return matrix_; }

 private:
  /// Of a block, over all ranks.
  using Place = std::array<long long, 2>;
  class Builder;

  /// What the ranks send for this one's rows, given an item for each added block.
  template <class Item>
  [[nodiscard]] std::vector<Item> to_owners(std::span<const Item> items) const;

  Communicator ranks_;
  std::vector<int> owners_;  ///< of each added block
  Teuchos::RCP<const CrsMatrix> matrix_;
  std::span<double> values_;

  // For each block that arrives:
  std::vector<std::array<std::size_t, 3>> positions_;  ///< of its rows in the values
  std::vector<Mat3> fixed_;                            ///< what the slabs have there
};

}  // namespace cairn
