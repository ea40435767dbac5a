#include "geometry/facets.hpp"

namespace cairn {

void drop_unused_nodes(Facets& facets) {
  std::vector<bool> used(facets.nodes.size());
  for (const Facet& face : facets.faces) {
    for (const int node : face) used[node] = true;
  }
  std::vector<int> numbers(facets.nodes.size());
  int count = 0;
  for (std::size_t node = 0; node < used.size(); ++node) {
    if (!used[node]) continue;
    facets.nodes[count] = facets.nodes[node];
    numbers[node] = count++;
  }
  facets.nodes.resize(count);
  for (Facet& face : facets.faces) {
    for (int& node : face) node = numbers[node];
  }
}

}  // namespace cairn
