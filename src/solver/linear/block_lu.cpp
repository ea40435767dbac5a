#include "solver/linear/block_lu.hpp"

#include <trilinos_amd.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "solver/linear/jacobi.hpp"

namespace cairn {

bool BlockLu::analyse(const BlockMatrix& matrix) {
  matrix_ = &matrix;
  const int size = matrix_->rows();
  order_.resize(size);
  places_.resize(size);
  if (size > 0 && trilinos_amd_order(size, matrix_->row_starts.data(), matrix_->columns.data(),
                                     order_.data(), nullptr, nullptr) < 0) {
    return false;
  }
  for (int place = 0; place < size; ++place) places_[order_[place]] = place;
  if (!find_fill()) return false;

  updates_ = 0;
  for (int k = 0; k < size; ++k) {
    const double length = upper_.starts[k + 1] - upper_.starts[k] + 1;
    updates_ += length * length;
  }
  return true;
}

bool BlockLu::find_fill() {
  // Row i of L holds the paths up the elimination tree from the earlier columns of its row.
  const int size = matrix_->rows();
  std::vector<int> parents(size, -1);
  std::vector<int> last_row(size);
  lower_.starts.assign(1, 0);
  lower_.columns.clear();
  upper_.starts.assign(size + 1, 0);
  for (int row = 0; row < size; ++row) {
    last_row[row] = row;
    for (const int column : matrix_->columns_of(order_[row])) {
      for (int k = places_[column]; k < row && last_row[k] != row; k = parents[k]) {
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

template <class Load>
void BlockLu::eliminate(const Load& load) {
  const int size = matrix_->rows();
  lower_.blocks.resize(lower_.columns.size());
  upper_.blocks.resize(upper_.columns.size());
  inverse_pivots_.resize(size);
  row_.resize(size);
  for (int row = 0; row < size; ++row) {
    load(order_[row]);
    eliminate_row(row);
  }
}

void BlockLu::factorise(const Terms& terms) {
  eliminate([&](int row) {
    const auto left = PaddedBlock::of(terms.left[row]);
    row_[places_[row]] = PaddedBlock::of(terms.added[row]);
    for (int k = matrix_->row_starts[row]; k < matrix_->row_starts[row + 1]; ++k) {
      const int other = matrix_->columns[k];
      const PaddedBlock product = left * PaddedBlock::of(matrix_->blocks[k]);
      for (int j = 0; j < 3; ++j) {
        const double factor = terms.right.empty() ? 1 : terms.right[other][j];
        row_[places_[other]].columns[j] += factor * product.columns[j];
      }
    }
  });
}

void BlockLu::factorise(std::span<const PaddedBlock> blocks) {
  eliminate([&](int row) {
    for (int k = matrix_->row_starts[row]; k < matrix_->row_starts[row + 1]; ++k)
      row_[places_[matrix_->columns[k]]] = blocks[k];
  });
}

void BlockLu::eliminate_row(int row) {
  for (int k = lower_.starts[row]; k < lower_.starts[row + 1]; ++k) {
    const int earlier = lower_.columns[k];
    const PaddedBlock factor = lower_.blocks[k] = std::exchange(row_[earlier], {});
    for (int m = upper_.starts[earlier]; m < upper_.starts[earlier + 1]; ++m) {
      PaddedBlock& target = row_[upper_.columns[m]];
      const PaddedBlock& source = upper_.blocks[m];
      for (int j = 0; j < 3; ++j) {
        const PaddedVector& x = source.columns[j];
        target.columns[j] = target.columns[j] - x[0] * factor.columns[0] -
                            x[1] * factor.columns[1] - x[2] * factor.columns[2];
      }
    }
  }

  const PaddedBlock pivot = inverse_pivots_[row] =
      PaddedBlock::of(inverse_or_identity(std::exchange(row_[row], {}).plain(), 1e-30));
  for (int m = upper_.starts[row]; m < upper_.starts[row + 1]; ++m)
    upper_.blocks[m] = pivot * std::exchange(row_[upper_.columns[m]], {});
}

std::span<const Vec3> BlockLu::solve(std::span<const Vec3> rhs) {
  const int size = matrix_->rows();
  work_.resize(size);
  solution_.resize(size);
  const auto row_times_work = [&](const Triangle& triangle, int row) {
    PaddedVector sum{};
    for (int k = triangle.starts[row]; k < triangle.starts[row + 1]; ++k) {
      sum += triangle.blocks[k] * work_[triangle.columns[k]];
    }
    return sum;
  };
  for (int row = 0; row < size; ++row) {
    work_[row] = inverse_pivots_[row] * (padded(rhs[order_[row]]) - row_times_work(lower_, row));
  }
  for (int row = size - 1; row >= 0; --row) {
    const PaddedVector x = work_[row] -= row_times_work(upper_, row);
    solution_[order_[row]] = {x[0], x[1], x[2]};
  }
  return solution_;
}

}  // namespace cairn
