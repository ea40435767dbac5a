#include "body/elements/body_pattern.hpp"

#include <algorithm>

namespace cairn {
namespace {

/// For each node, those that share an element with it, itself too, in rising order.
std::vector<std::vector<int>> neighbours_of_nodes(const Mesh& mesh) {
  std::vector<std::vector<int>> lists(mesh.nodes.size());
  for (int e = 0; e < std::ssize(mesh.elements); ++e) {
    for (const int node : mesh.elements[e]) lists[node].push_back(e);
  }
  std::vector<int> nodes;
  for (std::vector<int>& list : lists) {
    nodes.clear();
    for (const int e : list)
      nodes.insert(nodes.end(), mesh.elements[e].begin(), mesh.elements[e].end());
    std::ranges::sort(nodes);
    list.assign(nodes.begin(), std::unique(nodes.begin(), nodes.end()));
  }
  return lists;
}

BodyPattern pattern_of(const Mesh& mesh, bool couples_axes) {
  const auto neighbours = neighbours_of_nodes(mesh);
  std::size_t blocks = 0;
  for (const auto& nodes : neighbours) blocks += nodes.size();

  BodyPattern pattern{.row_starts = {0}, .couples_axes = couples_axes};
  pattern.columns.reserve(blocks * (couples_axes ? 9 : 3));
  for (int row = 0; row < 3 * std::ssize(neighbours); ++row) {
    for (const int node : neighbours[row / 3]) {
      for (int axis = 0; axis < 3; ++axis) {
        if (couples_axes || axis == row % 3) pattern.columns.push_back(3 * node + axis);
      }
    }
    pattern.row_starts.push_back(pattern.columns.size());
  }
  return pattern;
}

}  // namespace

BodyPattern BodyPattern::full_blocks(const Mesh& mesh) { return pattern_of(mesh, true); }
BodyPattern BodyPattern::diagonal_blocks(const Mesh& mesh) { return pattern_of(mesh, false); }

void BodyPattern::multiply(std::span<const double> values, std::span<const Vec3> vector,
                           std::span<Vec3> product) const {
  const auto given = flat_view(vector);
  const auto sums = flat(product);
  for (std::size_t row = 0; row < sums.size(); ++row) {
    double sum = 0;
    for (std::size_t k = row_starts[row]; k < row_starts[row + 1]; ++k)
      sum += values[k] * given[columns[k]];
    sums[row] = sum;
  }
}

void BodyPattern::find_blocks(const Element& element, std::span<int> offsets) const {
  auto offset = offsets.begin();
  for (const int row_node : element) {
    const int* first = columns.data() + row_starts[3 * row_node];
    const int* last = columns.data() + row_starts[3 * row_node + 1];
    for (const int node : element) {
      *offset++ = static_cast<int>(std::lower_bound(first, last, 3 * node) - first);
    }
  }
}

}  // namespace cairn
