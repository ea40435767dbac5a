#include "solver/block_matrix.hpp"

#include <algorithm>

namespace cairn {

std::optional<BlockMatrix> BlockMatrix::coupling(int rows, const Cliques& cliques,
                                                 std::size_t max_blocks,
                                                 const BlockMatrix* first_rows) {
  const auto is_too_large = [&](const auto& clique) {
    return clique.size() * clique.size() > max_blocks;
  };
  if (std::ranges::any_of(cliques, is_too_large)) return std::nullopt;
  Cliques memberships(rows);
  for (int clique = 0; clique < std::ssize(cliques); ++clique) {
    for (const int row : cliques[clique]) memberships[row].push_back(clique);
  }

  BlockMatrix matrix;
  std::vector<int> last_row(rows, -1);  // in which each column was seen
  for (int row = 0; row < rows; ++row) {
    const auto add = [&](int column) {
      if (last_row[column] != row) matrix.columns.push_back(column);
      last_row[column] = row;
    };
    add(row);
    if (first_rows != nullptr && row < first_rows->rows())
      std::ranges::for_each(first_rows->columns_of(row), add);
    for (const int clique : memberships[row]) std::ranges::for_each(cliques[clique], add);
    if (matrix.columns.size() > max_blocks) return std::nullopt;
    std::sort(matrix.columns.begin() + matrix.row_starts.back(), matrix.columns.end());
    matrix.end_row();
  }
  matrix.blocks.resize(matrix.columns.size());
  return matrix;
}

int BlockMatrix::find(int row, int column) const {
  const auto candidates = columns_of(row);
  return row_starts[row] +
         static_cast<int>(std::ranges::lower_bound(candidates, column) - candidates.begin());
}

}  // namespace cairn
