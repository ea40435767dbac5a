#pragma once

#include <array>

namespace cairn {

/// The nodes of one face of a finite element, anticlockwise as seen from outside.
struct ElementFace {
  std::array<int, 4> corners{};                ///< a triangle repeats its third
  std::array<int, 4> middles{-1, -1, -1, -1};  ///< from each corner to the next, if it is quadratic

  [[nodiscard]] int side_count() const { return corners[3] == corners[2] ? 3 : 4; }
  [[nodiscard]] bool is_quadratic() const { return middles[0] >= 0; }

  /// The corners, and then any middles.
  [[nodiscard]] int node_count() const { return (is_quadratic() ? 2 : 1) * side_count(); }
  [[nodiscard]] int node(int i) const {
    return i < side_count() ? corners[i] : middles[i - side_count()];
  }
};

}  // namespace cairn
