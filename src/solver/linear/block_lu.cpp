#include "solver/linear/block_lu.hpp"

#include <trilinos_amd.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace cairn {
namespace {

/// The inverse, or the identity where there is none. Each row is scaled first, for the test.
Mat3 inverse_or_identity(const Mat3& pivot) {
  const Vec3 scales{1 / norm(pivot[0]), 1 / norm(pivot[1]), 1 / norm(pivot[2])};
  const Mat3 even = Mat3::diagonal(scales) * pivot;
  if (!(std::abs(determinant(even)) > 1e-30)) return Mat3::identity();
  return inverse(even) * Mat3::diagonal(scales);
}

}  // namespace

bool BlockLu::analyse(const Delassus& delassus) {
  matrix_ = delassus.entries(max_factor_blocks);
  if (matrix_ == nullptr) return false;
  const int size = matrix_->rows();
  order_.resize(size);
  places_.resize(size);
  if (size > 0 && trilinos_amd_order(size, matrix_->row_starts.data(), matrix_->columns.data(),
                                     order_.data(), nullptr, nullptr) < 0) {
    return false;
  }
  for (int place = 0; place < size; ++place) places_[order_[place]] = place;
  if (!find_fill()) return false;

  double updates = 0;
  for (int k = 0; k < size; ++k)
    updates += std::pow(upper_.starts[k + 1] - upper_.starts[k] + 1, 2);
  // In products of two blocks. The law, and GMRES's own sums, count for each contact.
  const auto blocks = static_cast<double>(matrix_->blocks.size());
  cost_ = (updates + 4 * blocks + 100.0 * size) / (blocks + 12.0 * size + 1);
  return true;
}

bool BlockLu::find_fill() {
  // Row i of L holds the paths up the elimination tree from the earlier columns of its row of W.
  const int size = matrix_->rows();
  std::vector<int> parents(size, -1);
  std::vector<int> last_row(size);
  lower_.starts.assign(1, 0);
  lower_.columns.clear();
  upper_.starts.assign(size + 1, 0);
  for (int row = 0; row < size; ++row) {
    last_row[row] = row;
    for (const int contact : matrix_->columns_of(order_[row])) {
      for (int k = places_[contact]; k < row && last_row[k] != row; k = parents[k]) {
        if (parents[k] < 0) parents[k] = row;
        last_row[k] = row;
        lower_.columns.push_back(k);
        ++upper_.starts[k + 1];
      }
    }
    if (lower_.columns.size() > max_factor_blocks) return false;
    lower_.starts.push_back(static_cast<int>(lower_.columns.size()));
  }

  // U has the transposed pattern. Transposing that again sorts the rows of L.
  std::partial_sum(upper_.starts.begin(), upper_.starts.end(), upper_.starts.begin());
  upper_.columns.resize(lower_.columns.size());
  const auto transpose = [size](const Triangle& from, Triangle& to) {
    std::vector<int> ends = to.starts;
    for (int row = 0; row < size; ++row) {
      for (int k = from.starts[row]; k < from.starts[row + 1]; ++k) {
        to.columns[ends[from.columns[k]]++] = row;
      }
    }
  };
  transpose(lower_, upper_);
  transpose(upper_, lower_);
  return true;
}

void BlockLu::factorise(const Terms& terms) {
  const int size = matrix_->rows();
  lower_.blocks.resize(lower_.columns.size());
  upper_.blocks.resize(upper_.columns.size());
  inverse_pivots_.resize(size);
  row_.resize(size);
  for (int row = 0; row < size; ++row) {
    load_row(row, terms);
    eliminate_row(row);
  }
}

void BlockLu::load_row(int row, const Terms& terms) {
  const auto padded = [](const Mat3& m) {
    Block block;
    for (int j = 0; j < 3; ++j) block.columns[j] = Padded{m[0][j], m[1][j], m[2][j], 0};
    return block;
  };
  const int contact = order_[row];
  const Block left = padded(terms.left[contact]);
  row_[row] = padded(terms.added[contact]);
  for (int k = matrix_->row_starts[contact]; k < matrix_->row_starts[contact + 1]; ++k) {
    const int other = matrix_->columns[k];
    const Mat3& w = matrix_->blocks[k];
    for (int j = 0; j < 3; ++j) {
      row_[places_[other]].columns[j] +=
          terms.right[other][j] * (left * Padded{w[0][j], w[1][j], w[2][j], 0});
    }
  }
}

void BlockLu::eliminate_row(int row) {
  for (int k = lower_.starts[row]; k < lower_.starts[row + 1]; ++k) {
    const int earlier = lower_.columns[k];
    const Block factor = lower_.blocks[k] = std::exchange(row_[earlier], {});
    for (int m = upper_.starts[earlier]; m < upper_.starts[earlier + 1]; ++m) {
      Block& target = row_[upper_.columns[m]];
      const Block& source = upper_.blocks[m];
      for (int j = 0; j < 3; ++j) {
        const Padded& x = source.columns[j];
        target.columns[j] = target.columns[j] - x[0] * factor.columns[0] -
                            x[1] * factor.columns[1] - x[2] * factor.columns[2];
      }
    }
  }

  const auto [a, b, c] = std::exchange(row_[row], {}).columns;
  const Mat3 inverse =
      inverse_or_identity({{a[0], b[0], c[0]}, {a[1], b[1], c[1]}, {a[2], b[2], c[2]}});
  Block& pivot = inverse_pivots_[row];
  for (int j = 0; j < 3; ++j)
    pivot.columns[j] = Padded{inverse[0][j], inverse[1][j], inverse[2][j], 0};
  for (int m = upper_.starts[row]; m < upper_.starts[row + 1]; ++m) {
    const Block entry = std::exchange(row_[upper_.columns[m]], {});
    for (int j = 0; j < 3; ++j) upper_.blocks[m].columns[j] = pivot * entry.columns[j];
  }
}

std::span<const Vec3> BlockLu::solve(std::span<const Vec3> rhs) {
  const int size = matrix_->rows();
  work_.resize(size);
  solution_.resize(size);
  const auto row_times_work = [&](const Triangle& triangle, int row) {
    Padded sum{};
    for (int k = triangle.starts[row]; k < triangle.starts[row + 1]; ++k) {
      sum += triangle.blocks[k] * work_[triangle.columns[k]];
    }
    return sum;
  };
  for (int row = 0; row < size; ++row) {
    const Vec3& b = rhs[order_[row]];
    work_[row] = inverse_pivots_[row] * (Padded{b[0], b[1], b[2], 0} - row_times_work(lower_, row));
  }
  for (int row = size - 1; row >= 0; --row) {
    const Padded x = work_[row] -= row_times_work(upper_, row);
    solution_[order_[row]] = {x[0], x[1], x[2]};
  }
  return solution_;
}

}  // namespace cairn
