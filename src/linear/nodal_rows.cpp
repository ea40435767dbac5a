#include "linear/nodal_rows.hpp"

#include <Tpetra_CrsMatrix.hpp>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <utility>

#include "core/threads.hpp"

namespace cairn {
namespace {

using Four [[gnu::vector_size(4 * sizeof(double))]] = double;

constexpr int min_threaded_nodes = 2048;

[[gnu::always_inline]] inline Four four_at(const double* numbers) {
  Four lanes;
  std::memcpy(&lanes, numbers, sizeof(lanes));
  return lanes;
}

}  // namespace

NodalRows::NodalRows(Teuchos::RCP<const CrsMatrix> matrix)
    : matrix_(std::move(matrix)),
      rows_(rows_of(*matrix_)),
      nodes_(rows_.size() / 3),
      diagonals_(nodes_),
      columns_(own_size(*matrix_->getColMap()) / 3 + 1) {
  for (int node = 0; node < nodes_; ++node) {
    const auto own = rows_.columns.subspan(rows_.starts[3 * node], 3 * length_of(node));
    diagonals_[node] = static_cast<int>(std::ranges::lower_bound(own, 3 * node) - own.begin()) / 3;
  }
}

/// The fourth lane holds whatever follows, and is left out.
[[gnu::always_inline]] inline Vec3 NodalRows::sum_of(int node, int begin, int end, int way) const {
  const std::size_t start = rows_.starts[3 * node];
  const std::size_t length = 3 * length_of(node);
  const int* const columns = rows_.columns.data() + start;
  const double* const values = rows_.values.data() + start;
  const double* const x = flat_view(columns_).data();
  // The processor does not foresee three short runs, and would wait for most of the time.
  const std::size_t coming = rows_.starts[3 * std::clamp(node + 3 * way, 0, nodes_ - 1)];
  std::array<Four, 3> sums{};
  for (int k = 3 * begin; k < 3 * end; k += 3) {
    const Four own = four_at(x + columns[k]);
    __builtin_prefetch(rows_.columns.data() + coming + k);
    for (int i = 0; i < 3; ++i) {
      __builtin_prefetch(rows_.values.data() + coming + i * length + k);
      sums[i] += four_at(values + i * length + k) * own;
    }
  }
  const auto total = [&](int i) { return sums[i][0] + sums[i][1] + sums[i][2]; };
  return {total(0), total(1), total(2)};
}

void NodalRows::take(std::span<const Vec3> x) const {
  const auto import = matrix_->getCrsGraph()->getImporter();
  if (import.is_null()) {
    std::ranges::copy(x, columns_.begin());
    return;
  }
  as_vectors(import->getTargetMap(), flat(std::span(columns_).first(columns_.size() - 1)))
      ->doImport(*as_vectors(import->getSourceMap(), flat_view(x)), *import, Tpetra::INSERT);
}

void NodalRows::multiply(std::span<const Vec3> x, std::span<Vec3> y) const {
  take(x);
  for_each_index(nodes_, min_threaded_nodes,
                 [&](int node) { y[node] = sum_of(node, 0, length_of(node)); });
}

/// The ranks sweep at the same time. That converges if the diagonal outweighs a row's entries for
/// other ranks (Baker and others, "Multigrid smoothers for ultraparallel computing").
void NodalRows::invert_diagonal() {
  inverses_.resize(nodes_);
  additions_.resize(nodes_);
  for (int node = 0; node < nodes_; ++node) {
    Mat3 block;
    for (int i = 0; i < 3; ++i) {
      const std::size_t start = rows_.starts[3 * node + i];
      block[i] = triples_view(rows_.values.subspan(start + 3 * diagonals_[node], 3))[0];
      double remote = 0;
      for (std::size_t k = rows_.starts[3 * node + i + 1] - 1; rows_.columns[k] >= 3 * nodes_; --k)
        remote += std::abs(rows_.values[k]);
      additions_[node][i] = std::max(0.0, remote / 2 - block[i][i] / 4);
    }
    inverses_[node] = inverse(block + Mat3::diagonal(additions_[node]));
  }
}

void NodalRows::sweep_forward(std::span<const Vec3> b, std::span<Vec3> x,
                              std::span<Vec3> residual) const {
  for (int node = 0; node < nodes_; ++node)
    x[node] = columns_[node] = inverses_[node] * (b[node] - sum_of(node, 0, diagonals_[node]));
  take(x);
  for_each_index(nodes_, min_threaded_nodes, [&](int node) {
    residual[node] = Mat3::diagonal(additions_[node]) * x[node] -
                     sum_of(node, diagonals_[node] + 1, length_of(node));
  });
}

void NodalRows::sweep_backward(std::span<const Vec3> b, std::span<Vec3> x) const {
  take(x);
  for (int node = nodes_ - 1; node >= 0; --node)
    x[node] = columns_[node] += inverses_[node] * (b[node] - sum_of(node, 0, length_of(node), -1));
}

}  // namespace cairn
