#include "body/elements/cholesky.hpp"

#include "body/elements/banded_cholesky.hpp"

namespace cairn {

std::unique_ptr<Cholesky> make_cholesky(std::span<const std::size_t> row_starts,
                                        std::span<const int> columns, std::span<const char> held,
                                        std::span<const Vec3> nodes) {
  const MatrixPattern pattern{row_starts, columns, held};
  return banded_cholesky(pattern, narrow_band(node_graph(pattern), nodes));
}

}  // namespace cairn
