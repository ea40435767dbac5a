#include "body/elements/factors/cholesky.hpp"

#include "body/elements/factors/banded_cholesky.hpp"
#include "body/elements/factors/supernodal_cholesky.hpp"

namespace cairn {
namespace {

/// Up to this mean width, in nodes, a band is as quick as dense panels.
constexpr std::size_t widest_band = 80;

}  // namespace

std::unique_ptr<Cholesky> make_cholesky(std::span<const std::size_t> row_starts,
                                        std::span<const int> columns, std::span<const char> held,
                                        std::span<const Vec3> nodes) {
  const MatrixPattern pattern{row_starts, columns, held};
  const NodeGraph graph = node_graph(pattern);
  const Band band = narrow_band(graph, nodes);
  // Without Tacho there is no other choice.
  if constexpr (CAIRN_HAS_TACHO != 0) {
    if (band.blocks > widest_band * nodes.size())
      return supernodal_cholesky(pattern, dissect(graph, nodes));
  }
  return banded_cholesky(pattern, band);
}

}  // namespace cairn
