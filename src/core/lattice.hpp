#pragma once

#include <array>

#include "core/vec3.hpp"

namespace cairn {

/// Points on a rectangular grid, numbered with x fastest. The first is at the origin.
struct Lattice {
  std::array<int, 3> count{1, 1, 1};
  Vec3 spacing{};
  int limit = 0;  ///< if it is positive, only this many points are there

  [[nodiscard]] long long size() const {
    return limit > 0 ? limit : 1LL * count[0] * count[1] * count[2];
  }

  [[nodiscard]] std::array<int, 3> cell(long long index) const {
    return {static_cast<int>(index % count[0]), static_cast<int>(index / count[0] % count[1]),
            static_cast<int>(index / count[0] / count[1])};
  }

  [[nodiscard]] Vec3 offset(long long index) const {
    const auto [i, j, k] = cell(index);
    return {i * spacing[0], j * spacing[1], k * spacing[2]};
  }
};

}  // namespace cairn
