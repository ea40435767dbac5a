#include "linear/block_matrix.hpp"

#include <algorithm>
#include <numeric>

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

BlockMatrix transposed(const BlockMatrix& matrix, int columns) {
  BlockMatrix result{std::vector<int>(columns + 1), matrix.columns, matrix.blocks};
  for (const int column : matrix.columns) ++result.row_starts[column + 1];
  std::partial_sum(result.row_starts.begin(), result.row_starts.end(), result.row_starts.begin());
  std::vector<int> next = result.row_starts;
  for (int row = 0; row < matrix.rows(); ++row) {
    for (int k = matrix.row_starts[row]; k < matrix.row_starts[row + 1]; ++k) {
      const int place = next[matrix.columns[k]]++;
      result.columns[place] = row;
      result.blocks[place] = transposed(matrix.blocks[k]);
    }
  }
  return result;
}

BlockMatrix product(const BlockMatrix& a, const BlockMatrix& b, int columns) {
  BlockMatrix result;
  std::vector<int> places(columns, -1);  // of each column, where it was last seen
  for (int row = 0; row < a.rows(); ++row) {
    for (int i = a.row_starts[row]; i < a.row_starts[row + 1]; ++i) {
      const Mat3 left = a.blocks[i];
      for (int k = b.row_starts[a.columns[i]]; k < b.row_starts[a.columns[i] + 1]; ++k) {
        int& place = places[b.columns[k]];
        if (place < result.row_starts.back()) {
          place = static_cast<int>(result.columns.size());
          result.columns.push_back(b.columns[k]);
          result.blocks.emplace_back();
        }
        result.blocks[place] += left * b.blocks[k];
      }
    }
    result.end_row();
  }
  return result;
}

}  // namespace cairn
