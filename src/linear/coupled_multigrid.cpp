#include "linear/coupled_multigrid.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "parallel/exchange.hpp"

namespace cairn {
namespace {

/// A solid with fewer levels than another repeats its last.
const GridLevel& level_of(const MultigridSolver& solid, std::size_t level) {
  return solid.levels()[std::min(level, solid.levels().size() - 1)];
}

RowSlab slab_of(const CrsMatrix& matrix, const StackedRuns& columns, int part) {
  RowSlab slab{rows_of(matrix), column_ids_of(matrix)};
  for (long long& id : slab.column_ids) id = 3 * columns.id_of(part, id / 3) + id % 3;
  return slab;
}

/// Keeps the rows of an identity for slabs to view.
class IdentityRows {
 public:
  explicit IdentityRows(int blocks)
      : starts_(3 * blocks + 1), columns_(3 * blocks), ones_(3 * blocks, 1) {
    std::iota(starts_.begin(), starts_.end(), 0);
    std::iota(columns_.begin(), columns_.end(), 0);
  }

  /// On to one part of the columns.
  [[nodiscard]] RowSlab slab(const StackedRuns& columns, int part) const {
    const std::size_t size = 3 * columns.part(part).own();
    RowSlab rows{{std::span(starts_).first(size + 1), columns_, ones_},
                 std::vector<long long>(size)};
    std::iota(rows.column_ids.begin(), rows.column_ids.end(),
              3 * (columns.whole().first() + columns.offset_of(part)));
    return rows;
  }

 private:
  std::vector<std::size_t> starts_;
  std::vector<int> columns_;
  std::vector<double> ones_;
};

Teuchos::RCP<const CrsMatrix> prolongator_of(std::span<MultigridSolver* const> solids,
                                             std::size_t level, const StackedRuns& fine,
                                             const StackedRuns& coarse, const Communicator& ranks) {
  const auto count = static_cast<int>(solids.size());
  const IdentityRows identity(coarse.whole().own());
  std::vector<RowSlab> slabs;
  for (int s = 0; s < count; ++s) {
    const auto& own = level_of(*solids[s], level).prolongator;
    slabs.push_back(own.is_null() ? identity.slab(coarse, s) : slab_of(*own, coarse, s));
  }
  slabs.push_back(identity.slab(coarse, count));
  return MatrixSum(slabs, {}, {}, fine.whole(), coarse.whole(), ranks).matrix();
}

}  // namespace

CoupledMultigrid::CoupledMultigrid(std::span<MultigridSolver* const> solids,
                                   const StackedRuns& blocks, const BlockMatrix& coupling,
                                   std::vector<long long> ids, const Communicator& ranks)
    : ranks_(ranks) {
  const auto count = static_cast<int>(solids.size());
  std::size_t depth = 0;
  for (const MultigridSolver* solid : solids) depth = std::max(depth, solid->levels().size());
  const RankRuns& further = blocks.part(count);
  const RankRuns carried(factorises(further.total()) ? further.own() : 0, ranks);

  std::vector<GridLevel> levels;
  StackedRuns fine = blocks;
  BlockMatrix added = coupling;
  for (std::size_t level = 0;; ++level) {
    std::vector<RowSlab> slabs;
    slabs.reserve(count);
    for (int s = 0; s < count; ++s)
      slabs.push_back(slab_of(*level_of(*solids[s], level).matrix, fine, s));
    matrices_.emplace_back(slabs, added, ids, fine.whole(), fine.whole(), ranks);
    levels.push_back({matrices_.back().matrix()});
    if (level + 1 == depth) break;

    StackedRuns coarse;
    for (const MultigridSolver* solid : solids)
      coarse.add({rows_of(*level_of(*solid, level + 1).matrix).size() / 3, ranks});
    coarse.add(carried);
    levels.back().prolongator = prolongator_of(solids, level, fine, coarse, ranks);
    transfers_.push_back(transfer_at(*levels.back().prolongator, fine.whole(), ids));
    added = transfers_.back().coarsen(added);
    fine = std::move(coarse);
  }
  is_singular_ = !cycle_.emplace(levels).compute();
}

CoupledMultigrid::Transfer CoupledMultigrid::transfer_at(const CrsMatrix& prolongator,
                                                         const RankRuns& fine,
                                                         std::vector<long long>& ids) const {
  struct Block {
    int rank = 0;  ///< that asks
    int row = 0;   ///< its index there
    long long id = 0;
    Mat3 entries{};
  };
  std::vector<Block> asked;
  asked.reserve(ids.size());
  for (int i = 0; i < std::ssize(ids); ++i) asked.push_back({ranks_.rank(), i, ids[i]});
  asked = migrate_by(ranks_, std::move(asked), [&](const Block& b) { return fine.owner_of(b.id); });

  const SparseRows rows = rows_of(prolongator);
  const std::vector<long long> columns = column_ids_of(prolongator);
  std::vector<Block> answers;
  for (const Block& request : asked) {
    std::map<long long, Mat3> found;
    for (int i = 0; i < 3; ++i) {
      const std::size_t row = 3 * (request.id - fine.first()) + i;
      for (std::size_t k = rows.starts[row]; k < rows.starts[row + 1]; ++k) {
        const long long column = columns[rows.columns[k]];
        found[column / 3][i][column % 3] = rows.values[k];
      }
    }
    for (const auto& [id, entries] : found)
      answers.push_back({request.rank, request.row, id, entries});
  }
  answers = migrate_by(ranks_, std::move(answers), [](const Block& block) { return block.rank; });
  std::ranges::stable_sort(answers, {}, &Block::row);

  Transfer transfer;
  std::map<long long, int> indices;
  std::vector<long long> coarse_ids;
  auto answer = answers.begin();
  for (int row = 0; row < std::ssize(ids); ++row) {
    for (; answer != answers.end() && answer->row == row; ++answer) {
      const auto [known, is_new] = indices.try_emplace(answer->id, coarse_ids.size());
      if (is_new) coarse_ids.push_back(answer->id);
      transfer.rows.columns.push_back(known->second);
      transfer.rows.blocks.push_back(answer->entries);
    }
    transfer.rows.end_row();
  }
  ids = std::move(coarse_ids);
  transfer.columns = transposed(transfer.rows, static_cast<int>(ids.size()));
  return transfer;
}

void CoupledMultigrid::replace(const BlockMatrix& coupling) {
  matrices_.front().replace_added(coupling.blocks);
  BlockMatrix coarse;
  for (std::size_t level = 0; level < transfers_.size(); ++level) {
    coarse = transfers_[level].coarsen(level == 0 ? coupling : coarse);
    matrices_[level + 1].replace_added(coarse.blocks);
  }
  is_singular_ = !cycle_->compute();
}

}  // namespace cairn
