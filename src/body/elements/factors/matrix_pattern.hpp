#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace cairn {

/// Where a symmetric matrix on x, y and z of each node has entries, and which unknowns are held.
struct MatrixPattern {
  std::span<const std::size_t> row_starts;
  std::span<const int> columns;
  std::span<const char> held;  ///< empty if none is

  [[nodiscard]] int size() const { return static_cast<int>(row_starts.size()) - 1; }
  [[nodiscard]] bool is_held(int unknown) const { return !held.empty() && held[unknown] != 0; }

  /// Calls visit(entry, column) for a row's entries, unless the row or the column is held.
  template <class Visit>
  void for_each_free_entry(int row, const Visit& visit) const {
    if (is_held(row)) return;
    for (std::size_t entry = row_starts[row]; entry < row_starts[row + 1]; ++entry) {
      if (!is_held(columns[entry])) visit(entry, columns[entry]);
    }
  }
};

/// For each node, the others that the free entries join it to.
using NodeGraph = std::vector<std::vector<int>>;

[[nodiscard]] NodeGraph node_graph(const MatrixPattern& pattern);

/// The place of each item in `order`.
[[nodiscard]] std::vector<int> places_in(std::span<const int> order);

}  // namespace cairn
