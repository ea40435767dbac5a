#include "body/elements/factors/matrix_pattern.hpp"

namespace cairn {

NodeGraph node_graph(const MatrixPattern& pattern) {
  NodeGraph graph(pattern.size() / 3);
  std::vector<int> last_seen_from(graph.size(), -1);
  for (int row = 0; row < pattern.size(); ++row) {
    const int node = row / 3;
    pattern.for_each_free_entry(row, [&](std::size_t /*entry*/, int column) {
      const int other = column / 3;
      if (other == node || last_seen_from[other] == node) return;
      last_seen_from[other] = node;
      graph[node].push_back(other);
    });
  }
  return graph;
}

std::vector<int> places_in(std::span<const int> order) {
  std::vector<int> places(order.size());
  for (int place = 0; place < std::ssize(order); ++place) places[order[place]] = place;
  return places;
}

}  // namespace cairn
