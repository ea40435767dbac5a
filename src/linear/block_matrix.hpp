#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/mat3.hpp"

namespace cairn {

/// Lists of contacts. The contacts of one list act on each other, as those of one body do.
using Cliques = std::vector<std::vector<int>>;

/// A sparse matrix of 3×3 blocks, in compressed rows. If it is square, their columns increase,
/// every diagonal block is stored, and with any block the one across the diagonal.
struct BlockMatrix {
  std::vector<int> row_starts{0};
  std::vector<int> columns{};
  std::vector<Mat3> blocks{};

  /// Zeros, with a block for each two members of a clique, and for each of `first_rows`. None
  /// if that is above `max_blocks`.
  [[nodiscard]] static std::optional<BlockMatrix> coupling(int rows, const Cliques& cliques,
                                                           std::size_t max_blocks,
                                                           const BlockMatrix* first_rows = nullptr);

  /// It keeps its memory.
  void clear() {
    row_starts.resize(1);
    columns.clear();
    blocks.clear();
  }
  /// After the columns and blocks of a new row.
  void end_row() { row_starts.push_back(static_cast<int>(columns.size())); }

  [[nodiscard]] int rows() const { return static_cast<int>(row_starts.size()) - 1; }
  [[nodiscard]] std::span<const int> columns_of(int row) const {
    return std::span(columns).subspan(row_starts[row], row_starts[row + 1] - row_starts[row]);
  }

  /// The place in `blocks` of one that is stored.
  [[nodiscard]] int find(int row, int column) const;

  [[nodiscard]] Vec3 row_times(int row, std::span<const Vec3> x) const {
    Vec3 sum;
    for (int k = row_starts[row]; k < row_starts[row + 1]; ++k) sum += blocks[k] * x[columns[k]];
    return sum;
  }
};

/// Of a matrix with that many columns of blocks.
[[nodiscard]] BlockMatrix transposed(const BlockMatrix& matrix, int columns);

/// a b, where b has that many columns. Its pattern follows from theirs alone, and is in no order.
[[nodiscard]] BlockMatrix product(const BlockMatrix& a, const BlockMatrix& b, int columns);

}  // namespace cairn
