#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "body/elements/factors/matrix_pattern.hpp"
#include "core/vec3.hpp"

namespace cairn {

/// An order of elimination, in which a part that separates others comes after them. The columns of
/// the factor that belong to one part are treated as one dense panel.
struct Dissection {
  std::vector<int> order;
  std::vector<int> part_starts{0};  ///< places in the order, and then its end
  std::size_t blocks = 0;           ///< of 3×3, in the factor
};

/// The one that fills less of two nested dissections: by planes, which is best for a regular mesh,
/// and by Scotch. The same arguments give the same result.
[[nodiscard]] Dissection dissect(const NodeGraph& graph, std::span<const Vec3> nodes);

}  // namespace cairn
