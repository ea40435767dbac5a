#include "linear/matrix_sum.hpp"

#include <Tpetra_CrsMatrix.hpp>
#include <algorithm>
#include <numeric>
#include <utility>

#include "parallel/exchange.hpp"

namespace cairn {

SparseRows rows_of(const CrsMatrix& matrix) {
  const auto local = matrix.getLocalMatrixHost();
  return {{local.graph.row_map.data(), local.graph.row_map.size()},
          {local.graph.entries.data(), local.graph.entries.size()},
          {local.values.data(), local.values.size()}};
}

std::vector<long long> column_ids_of(const CrsMatrix& matrix) {
  const Map& map = *matrix.getColMap();
  std::vector<long long> ids(own_size(map));
  for (int i = 0; i < std::ssize(ids); ++i) ids[i] = map.getGlobalElement(i);
  return ids;
}

/// Merges the slabs' rows with the places of the blocks. The owned columns come first, and then the
/// others in rising order.
class MatrixSum::Builder {
 public:
  using LocalMatrix = CrsMatrix::local_matrix_device_type;

  Builder(std::span<const RowSlab> slabs, std::span<const Place> places, const RankRuns& rows,
          const RankRuns& columns)
      : slabs_(slabs), first_(3 * columns.first()), own_(3 * columns.own()), added_(rows.own()) {
    for (const RowSlab& slab : slabs) {
      std::ranges::copy_if(slab.column_ids, std::back_inserter(remote_),
                           [&](long long id) { return !columns.owns(id / 3); });
    }
    for (const auto [row, column] : places) {
      if (columns.owns(column)) continue;
      remote_.insert(remote_.end(), {3 * column, 3 * column + 1, 3 * column + 2});
    }
    keep_distinct(remote_);
    for (const auto [row, column] : places)
      added_[row - rows.first()].push_back(local_column(3 * column));
    for (std::vector<int>& list : added_) keep_distinct(list);
  }

  [[nodiscard]] int local_column(long long id) const {
    if (id >= first_ && id < first_ + own_) return static_cast<int>(id - first_);
    return own_ + static_cast<int>(std::ranges::lower_bound(remote_, id) - remote_.begin());
  }

  [[nodiscard]] std::vector<long long> column_ids() const {
    std::vector<long long> ids(own_);
    std::iota(ids.begin(), ids.end(), first_);
    ids.insert(ids.end(), remote_.begin(), remote_.end());
    return ids;
  }

  [[nodiscard]] LocalMatrix local_matrix() const {
    using Graph = LocalMatrix::StaticCrsGraphType;
    std::size_t most = 1;  // for a register of NodalRows to overhang
    for (const RowSlab& slab : slabs_) most += slab.rows.size() > 0 ? slab.rows.starts.back() : 0;
    for (const std::vector<int>& list : added_) most += 9 * list.size();
    const Graph::row_map_type::non_const_type starts("row starts", 3 * added_.size() + 1);
    const Graph::entries_type columns(Kokkos::ViewAllocateWithoutInitializing("columns"), most);
    const LocalMatrix::values_type values(Kokkos::ViewAllocateWithoutInitializing("values"), most);

    std::size_t row = 0;
    const auto end_row = [&](std::size_t length) {
      const std::size_t start = starts(row);
      starts(row + 1) =
          start + merge(added_[row / 3], length, columns.data() + start, values.data() + start);
      ++row;
    };
    for (const RowSlab& slab : slabs_) {
      std::vector<int> local(slab.column_ids.size());
      std::ranges::transform(slab.column_ids, local.begin(),
                             [&](long long id) { return local_column(id); });
      for (int r = 0; r < slab.rows.size(); ++r) {
        const std::size_t from = slab.rows.starts[r];
        const std::size_t length = slab.rows.starts[r + 1] - from;
        std::ranges::transform(slab.rows.columns.subspan(from, length),
                               columns.data() + starts(row), [&](int c) { return local[c]; });
        std::ranges::copy(slab.rows.values.subspan(from, length), values.data() + starts(row));
        end_row(length);
      }
    }
    while (row < 3 * added_.size()) end_row(0);
    values(starts(row)) = 0;
    const std::pair<std::size_t, std::size_t> used(0, starts(row));
    return {"sum", own_ + static_cast<int>(remote_.size()), Kokkos::subview(values, used),
            Graph(Kokkos::subview(columns, used), starts)};
  }

 private:
  template <class Number>
  static void keep_distinct(std::vector<Number>& list) {
    std::ranges::sort(list);
    list.erase(std::unique(list.begin(), list.end()), list.end());
  }

  /// Sorts a row, and gives it zeros in the blocks that start at `added`. Returns its new length.
  static std::size_t merge(std::span<const int> added, std::size_t length, int* columns,
                           double* values) {
    if (added.empty() && std::is_sorted(columns, columns + length)) return length;
    std::vector<std::pair<int, double>> entries;
    entries.reserve(length + 3 * added.size());
    for (std::size_t k = 0; k < length; ++k) entries.emplace_back(columns[k], values[k]);
    std::ranges::sort(entries);
    for (const int first : added) {
      for (int axis = 0; axis < 3; ++axis) entries.emplace_back(first + axis, 0);
    }
    std::ranges::inplace_merge(entries, entries.begin() + static_cast<std::ptrdiff_t>(length));
    std::size_t count = 0;
    for (const auto& [column, value] : entries) {
      if (count == 0 || columns[count - 1] != column) {
        columns[count] = column;
        values[count++] = 0;
      }
      values[count - 1] += value;
    }
    return count;
  }

  std::span<const RowSlab> slabs_;
  long long first_;
  int own_;
  std::vector<long long> remote_;
  std::vector<std::vector<int>> added_;  ///< the first columns of the blocks, for each three rows
};

template <class Item>
std::vector<Item> MatrixSum::to_owners(std::span<const Item> items) const {
  return migrate<Item>(ranks_, items, owners_);
}

MatrixSum::MatrixSum(std::span<const RowSlab> slabs, const BlockMatrix& added,
                     std::span<const long long> ids, const RankRuns& rows, const RankRuns& columns,
                     const Communicator& ranks)
    : ranks_(ranks) {
  std::vector<Place> places;
  for (int row = 0; row < added.rows(); ++row) {
    for (const int column : added.columns_of(row)) places.push_back({ids[row], ids[column]});
    owners_.resize(places.size(), rows.owner_of(ids[row]));
  }
  places = to_owners<Place>(places);

  const Builder builder(slabs, places, rows, columns);
  const Builder::LocalMatrix local = builder.local_matrix();
  values_ = {local.values.data(), local.values.size()};
  const int* const entries = local.graph.entries.data();
  for (const auto [row, column] : places) {
    const std::size_t* const starts = local.graph.row_map.data() + 3 * (row - rows.first());
    const int first = builder.local_column(3 * column);
    auto& positions = positions_.emplace_back();
    Mat3& fixed = fixed_.emplace_back();
    for (int i = 0; i < 3; ++i) {
      positions[i] =
          std::lower_bound(entries + starts[i], entries + starts[i + 1], first) - entries;
      fixed[i] = triples(values_.subspan(positions[i], 3))[0];
    }
  }
  const auto range = distributed_map(3 * rows.own(), ranks);
  const auto domain = &rows == &columns ? range : distributed_map(3 * columns.own(), ranks);
  matrix_ = Teuchos::rcp(
      new CrsMatrix(local, range, listed_map(builder.column_ids(), *domain), domain, range));
  replace_added(added.blocks);
}

void MatrixSum::replace_added(std::span<const Mat3> blocks) {
  const std::vector<Mat3> arrived = to_owners(blocks);
  const auto row_of = [&](std::size_t block, int i) -> Vec3& {
    return triples(values_.subspan(positions_[block][i], 3))[0];
  };
  for (std::size_t b = 0; b < arrived.size(); ++b) {
    for (int i = 0; i < 3; ++i) row_of(b, i) = fixed_[b][i];
  }
  for (std::size_t b = 0; b < arrived.size(); ++b) {
    for (int i = 0; i < 3; ++i) row_of(b, i) += arrived[b][i];
  }
}

}  // namespace cairn
