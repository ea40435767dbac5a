#pragma once

#include <memory>
#include <span>
#include <vector>

#include "body/elements/factors/cholesky.hpp"
#include "body/elements/factors/matrix_pattern.hpp"

namespace cairn {

/// An order of the nodes, and the band about the diagonal that then holds the matrix and its
/// factor.
struct Band {
  std::vector<int> order;
  std::vector<int> firsts;  ///< for each place in the order, the first place that is joined to it
  std::size_t blocks = 0;   ///< of 3×3, below the diagonal
};

/// The narrowest of the bands that come of sorting the nodes along x, y or z.
[[nodiscard]] Band narrow_band(const NodeGraph& graph, std::span<const Vec3> nodes);

/// Factors that fill the band, for small or slender bodies.
[[nodiscard]] std::unique_ptr<Cholesky> banded_cholesky(const MatrixPattern& pattern,
                                                        const Band& band);

}  // namespace cairn
