#include "solver/multigrid/row_patches.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "parallel/exchange.hpp"

namespace cairn {
namespace {

/// A smaller patch would save less than its messages cost.
constexpr long long min_patch_rows = 32;

struct RowBlock {
  int rank = 0;  ///< that it goes to
  bool is_split = false;
  long long row = 0;
  long long column = 0;
  Mat3 entries{};
};

/// A solid's nodes are numbered piece by piece, and along each piece. So rows in the order of their
/// first nodes lie side by side, and the k-th run of them is near the k-th piece.
std::vector<int> ranks_of_rows(const BodySpace& space, std::span<const long long> ids,
                               const Communicator& ranks) {
  std::vector<std::pair<long long, int>> order;
  for (int row = 0; row < space.rows.rows(); ++row) {
    const auto columns = space.rows.columns_of(row);
    const auto first =
        std::ranges::find_if(columns, [&](int c) { return c >= std::ssize(space.ids); });
    if (first != columns.end()) order.emplace_back(ids[*first], row);
  }
  std::vector<int> destinations(space.rows.rows(), ranks.rank());
  const long long count = std::ssize(order);
  const long long patches = std::min<long long>(ranks.size(), count / min_patch_rows);
  if (patches < 2) return destinations;
  std::ranges::sort(order);
  for (long long i = 0; i < count; ++i)
    destinations[order[i].second] = static_cast<int>(i * patches / count * ranks.size() / patches);
  return destinations;
}

}  // namespace

RowPatch share_rows(const BodySpace& space, const StackedRuns& blocks, const Communicator& ranks) {
  std::vector<long long> ids;
  ids.reserve(space.ids.size() + space.split_blocks.size());
  for (const long long id : space.ids)
    ids.push_back(blocks.id_of(static_cast<int>(space.solids.size()), id));
  for (const auto [solid, id] : space.split_blocks) ids.push_back(blocks.id_of(solid, id));

  const BlockMatrix& found = space.rows;
  const long long first_row = number_in_turn(ranks, found.rows()).first;
  const std::vector<int> destinations = ranks_of_rows(space, ids, ranks);
  std::vector<RowBlock> all;
  for (int row = 0; row < found.rows(); ++row) {
    for (int k = found.row_starts[row]; k < found.row_starts[row + 1]; ++k) {
      const int column = found.columns[k];
      all.push_back({destinations[row], column >= std::ssize(space.ids), first_row + row,
                     ids[column], found.blocks[k]});
    }
  }
  all = migrate_by(ranks, std::move(all), [](const RowBlock& block) { return block.rank; });

  RowPatch patch;
  std::unordered_map<long long, int> columns;
  const auto column_of = [&](long long id, bool is_split) {
    const auto [known, is_new] = columns.try_emplace(id, patch.ids.size());
    if (is_new) {
      patch.ids.push_back(id);
      patch.is_split.push_back(is_split ? 1 : 0);
    }
    return known->second;
  };
  for (int block = 0; block < space.step_matrix.rows(); ++block) column_of(ids[block], false);
  for (std::size_t k = 0; k < all.size(); ++k) {
    patch.rows.columns.push_back(column_of(all[k].column, all[k].is_split));
    patch.rows.blocks.push_back(all[k].entries);
    if (k + 1 < all.size() && all[k + 1].row == all[k].row) continue;
    patch.rows.end_row();
    patch.row_ids.push_back(all[k].row);
  }
  return patch;
}

}  // namespace cairn
