#include "solver/multigrid/coupled_bodies.hpp"

#include <algorithm>

#include "linear/add_multiple.hpp"

namespace cairn {
namespace {

StackedRuns blocks_of(const BodySpace& space, const Communicator& ranks) {
  StackedRuns blocks;
  for (const MultigridSolver* solid : space.solids) blocks.add(solid->nodes());
  blocks.add({space.step_matrix.rows(), ranks});
  return blocks;
}

}  // namespace

CoupledBodies::CoupledBodies(const BodySpace& space, const Communicator& ranks)
    : space_(space),
      ranks_(ranks),
      blocks_(blocks_of(space, ranks)),
      patch_(share_rows(space, blocks_, ranks)),
      overlap_(patch_.ids, size(), ranks),
      row_overlap_(patch_.row_ids, space.rows.rows(), ranks),
      used_(patch_.ids.size()),
      at_rows_(patch_.row_ids.size()) {
  for (const MultigridSolver* solid : space.solids)
    diagonal_.insert(diagonal_.end(), solid->diagonal().begin(), solid->diagonal().end());
  BlockMatrix rows = patch_.rows;
  for (int row = 0; row < space.step_matrix.rows(); ++row) {
    const Mat3& block = space.step_matrix.blocks[space.step_matrix.find(row, row)];
    diagonal_.emplace_back(block[0][0], block[1][1], block[2][2]);
    rows.columns.push_back(row);
    rows.blocks.push_back(Mat3::identity());
    rows.end_row();
  }
  columns_ = transposed(rows, static_cast<int>(patch_.ids.size()));
  find_stiffnesses();
}

void CoupledBodies::find_stiffnesses() {
  overlap_.spread(diagonal_, used_);
  const BlockMatrix& rows = patch_.rows;
  for (int row = 0; row < rows.rows(); ++row) {
    Vec3& softness = at_rows_[row] = {};
    for (int k = rows.row_starts[row]; k < rows.row_starts[row + 1]; ++k) {
      if (patch_.is_split[rows.columns[k]] == 0) continue;
      const Mat3& block = rows.blocks[k];
      const Vec3& own = used_[rows.columns[k]];
      const Mat3 inverse = Mat3::diagonal({1 / own[0], 1 / own[1], 1 / own[2]});
      for (int i = 0; i < 3; ++i) softness[i] += dot(block[i], inverse * block[i]);
    }
  }
  std::vector<Vec3> softnesses(space_.rows.rows());
  row_overlap_.collect(at_rows_, softnesses);
  for (const Vec3& softness : softnesses) {
    const double most = std::ranges::max(softness.components);
    stiffnesses_.push_back(most > 0 ? 1 / most : 0);
  }
}

void CoupledBodies::gather(std::span<const Vec3> motions, std::span<Vec3> velocities) const {
  overlap_.spread(motions, used_);
  for (int row = 0; row < patch_.rows.rows(); ++row)
    at_rows_[row] = patch_.rows.row_times(row, used_);
  row_overlap_.collect(at_rows_, velocities);
}

void CoupledBodies::scatter(std::span<const Vec3> impulses, std::span<Vec3> forces) const {
  const BlockMatrix& rows = patch_.rows;
  row_overlap_.spread(impulses, at_rows_);
  std::ranges::fill(used_, Vec3{});
  for (int row = 0; row < rows.rows(); ++row) {
    for (int k = rows.row_starts[row]; k < rows.row_starts[row + 1]; ++k)
      used_[rows.columns[k]] += transpose_times(rows.blocks[k], at_rows_[row]);
  }
  overlap_.collect(used_, forces);
}

void CoupledBodies::multiply(std::span<const Vec3> motions, std::span<Vec3> forces) const {
  for (int s = 0; s < solid_count(); ++s) {
    space_.solids[s]->multiply(part_of(motions, s), part_of(forces, s));
  }
  for (int row = 0; row < space_.step_matrix.rows(); ++row) {
    part_of(forces, solid_count())[row] =
        space_.step_matrix.row_times(row, part_of(motions, solid_count()));
  }
}

bool CoupledBodies::couple(std::span<const Mat3> blocks) {
  std::vector<Mat3> own(at_rows_.size());
  std::vector<Vec3> lines(blocks.size());
  for (int i = 0; i < 3; ++i) {
    std::ranges::transform(blocks, lines.begin(), [&](const Mat3& block) { return block[i]; });
    row_overlap_.spread(lines, at_rows_);
    for (std::size_t row = 0; row < own.size(); ++row) own[row][i] = at_rows_[row];
  }
  BlockMatrix rows = patch_.rows;  // D H, and then the other bodies' A
  for (int row = 0; row < rows.rows(); ++row) {
    for (int k = rows.row_starts[row]; k < rows.row_starts[row + 1]; ++k)
      rows.blocks[k] = own[row] * rows.blocks[k];
  }
  const BlockMatrix& others = space_.step_matrix;
  const int before = rows.row_starts.back();
  for (int row = 1; row <= others.rows(); ++row)
    rows.row_starts.push_back(before + others.row_starts[row]);
  rows.columns.insert(rows.columns.end(), others.columns.begin(), others.columns.end());
  rows.blocks.insert(rows.blocks.end(), others.blocks.begin(), others.blocks.end());

  const BlockMatrix coupling = product(columns_, rows, columns_.rows());
  if (multigrid_) {
    multigrid_->replace(coupling);
  } else {
    multigrid_.emplace(space_.solids, blocks_, coupling, patch_.ids, ranks_);
  }
  return !multigrid_->is_singular();
}

void CoupledBodies::respond_roughly(std::span<const Vec3> forces, std::span<Vec3> motions) const {
  for (int s = 0; s < solid_count(); ++s)
    space_.solids[s]->respond_rigidly(part_of(forces, s), part_of(motions, s));
  for (int i = 3 * blocks_.offset_of(solid_count()); i < 3 * size(); ++i)
    flat(motions)[i] = flat_view(forces)[i] / flat_view(diagonal_)[i];
}

void CoupledBodies::take_origin(std::span<Vec3> imbalance) {
  std::ranges::fill(imbalance, Vec3{});
  origin_.clear();
  for (int s = 0; s < solid_count(); ++s) {
    const MultigridSolver& solid = *space_.solids[s];
    solid.find_imbalance(part_of(imbalance, s));
    origin_.insert(origin_.end(), solid.solution().begin(), solid.solution().end());
  }
}

void CoupledBodies::hand_over(std::span<const Vec3> motions) const {
  std::vector<Vec3> sum = origin_;
  add_multiple(1, motions, sum);
  for (int s = 0; s < solid_count(); ++s) space_.solids[s]->start_from(part_of(std::span(sum), s));
}

}  // namespace cairn
