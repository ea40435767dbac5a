#include "solver/linear/body_space_factors.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/gather.hpp"
#include "solver/linear/jacobi.hpp"

namespace cairn {
namespace {

constexpr double beyond_means = std::numeric_limits<double>::infinity();

}  // namespace

void BodySpaceFactors::find_runs() {
  const BlockMatrix& rows = space_->rows;
  runs_.clear();
  for (int row = 0; row < rows.rows(); ++row) {
    if (row == 0 || !std::ranges::equal(rows.columns_of(row), rows.columns_of(row - 1)))
      runs_.push_back({row, row});
    ++runs_.back().end;
  }
}

bool BodySpaceFactors::find_pattern() {
  const BlockMatrix& step_matrix = space_->step_matrix;
  Cliques cliques;
  for (const Run& run : runs_) {
    const auto columns = space_->rows.columns_of(run.begin);
    cliques.emplace_back(columns.begin(), columns.end());
  }
  auto pattern = BlockMatrix::coupling(static_cast<int>(space_->ids.size()), cliques,
                                       max_factor_blocks, &step_matrix);
  if (!pattern) return false;
  pattern_ = std::move(*pattern);

  places_.clear();
  for (const std::vector<int>& clique : cliques) {
    for (const int row : clique) {
      for (const int column : clique) places_.push_back(pattern_.find(row, column));
    }
  }
  for (int row = 0; row < step_matrix.rows(); ++row) {
    for (const int column : step_matrix.columns_of(row))
      places_.push_back(pattern_.find(row, column));
  }
  return true;
}

double BodySpaceFactors::analyse_sum() {
  using Entry = std::array<int, 2>;
  std::vector<Entry> own;
  for (int row = 0; row < pattern_.rows(); ++row) {
    for (const int column : pattern_.columns_of(row))
      own.push_back({static_cast<int>(space_->ids[row]), static_cast<int>(space_->ids[column])});
  }
  std::vector<Entry> all = gather<Entry>(own, ranks_);
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  BlockMatrix sum;
  for (const auto [row, column] : all) {
    sum.columns.push_back(column);
    sum.row_starts.resize(row + 2);  // each row has its diagonal block
    sum.row_starts.back() = static_cast<int>(sum.columns.size());
  }
  BlockLu factors;
  return factors.analyse(sum) ? factors.updates() : beyond_means;
}

double BodySpaceFactors::analyse(const BodySpace& space) {
  space_ = &space;
  distributed_.reset();
  flipped_.clear();
  find_runs();
  if (ranks_.any(!find_pattern()) ||
      std::cmp_greater(ranks_.count(std::ssize(pattern_.columns)), max_factor_blocks))
    return beyond_means;
  double assembly = 0;
  for (const Run& run : runs_) {
    const auto width = static_cast<double>(space.rows.columns_of(run.begin).size());
    assembly += (run.end - run.begin) * width * (width + 2);
  }
  if (ranks_.size() > 1) return ranks_.sum(assembly + analyse_sum());
  return local_.analyse(pattern_) ? assembly + local_.updates() : beyond_means;
}

void BodySpaceFactors::add_run(const Run& run, const int*& places) {
  const BlockMatrix& rows = space_->rows;
  const auto width = static_cast<int>(rows.columns_of(run.begin).size());
  const int count = (run.end - run.begin) * width;
  const Mat3* const blocks = rows.blocks.data() + rows.row_starts[run.begin];
  if (std::ssize(weighted_) < count) weighted_.resize(count);
  for (int row = run.begin, k = 0; row < run.end; ++row) {
    const PaddedBlock coupling = couplings_[row];
    for (int j = 0; j < width; ++j, ++k) {
      for (int c = 0; c < 3; ++c) {
        weighted_[k].columns[c] = blocks[k][0][c] * coupling.columns[0] +
                                  blocks[k][1][c] * coupling.columns[1] +
                                  blocks[k][2][c] * coupling.columns[2];
      }
    }
  }
  for (int i = 0; i < width; ++i) {
    const PaddedBlock* const flipped = flipped_.data() + rows.row_starts[run.begin] + i;
    for (int j = 0; j < width; ++j) {
      PaddedBlock sum = blocks_[places[i * width + j]];
      for (int k = 0; k < count; k += width) sum += flipped[k] * weighted_[k + j];
      blocks_[places[i * width + j]] = sum;
    }
  }
  places += width * width;
}

void BodySpaceFactors::factorise(std::span<const Mat3> x, std::span<const Mat3> e) {
  if (flipped_.empty()) {
    for (const Mat3& block : space_->rows.blocks)
      flipped_.push_back({{padded(block[0]), padded(block[1]), padded(block[2])}});
  }
  inverses_.resize(x.size());
  couplings_.resize(x.size());
  for (std::size_t row = 0; row < x.size(); ++row) {
    inverses_[row] = PaddedBlock::of(inverse_or_identity(e[row], 1e-30));
    couplings_[row] = inverses_[row] * PaddedBlock::of(x[row]);
  }
  blocks_.assign(pattern_.columns.size(), {});
  const int* places = places_.data();
  for (const Run& run : runs_) add_run(run, places);
  for (const Mat3& block : space_->step_matrix.blocks) blocks_[*places++] += PaddedBlock::of(block);

  // On one rank, whole blocks are ten times as quick as KLU2's single numbers.
  if (ranks_.size() == 1) return local_.factorise(blocks_);
  if (!distributed_) {
    distributed_ = std::make_unique<DistributedLu>(
        pattern_, space_->ids, ranks_.count(space_->step_matrix.rows()), ranks_);
  }
  is_singular_ = !distributed_->factorise(blocks_);
}

std::span<const Vec3> BodySpaceFactors::solve(std::span<const Vec3> c) {
  const BlockMatrix& rows = space_->rows;
  changes_.resize(c.size());
  sums_.assign(pattern_.rows(), PaddedVector{});
  for (int row = 0; row < rows.rows(); ++row) {
    const PaddedVector change = inverses_[row] * padded(c[row]);
    changes_[row] = unpadded(change);
    for (int k = rows.row_starts[row]; k < rows.row_starts[row + 1]; ++k)
      sums_[rows.columns[k]] += flipped_[k] * change;
  }
  if (distributed_ && is_singular_) return changes_;
  velocities_.resize(sums_.size());
  std::ranges::transform(sums_, velocities_.begin(), unpadded);
  if (distributed_) distributed_->solve(velocities_);
  std::ranges::transform(
      distributed_ ? std::span<const Vec3>(velocities_) : local_.solve(velocities_), sums_.begin(),
      padded);
  for (int row = 0; row < rows.rows(); ++row) {
    Triple<PaddedVector> terms;
    for (int k = rows.row_starts[row]; k < rows.row_starts[row + 1]; ++k) {
      for (int i = 0; i < 3; ++i) terms[i] += flipped_[k].columns[i] * sums_[rows.columns[k]];
    }
    const auto total = [&](int i) { return terms[i][0] + terms[i][1] + terms[i][2]; };
    changes_[row] -= unpadded(couplings_[row] * PaddedVector{total(0), total(1), total(2), 0});
  }
  return changes_;
}

}  // namespace cairn
