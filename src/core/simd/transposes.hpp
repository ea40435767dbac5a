#pragma once

#include <array>

#include "core/simd/floats.hpp"

namespace cairn {

// Between eight vectors that each lie together in memory, and a register for each component.

/// A vector's three numbers, and one to spare.
using NodeFloats = float __attribute__((vector_size(4 * sizeof(float))));
using NodesByLane = std::array<NodeFloats, float_lanes>;

[[gnu::always_inline]] inline NodeFloats rounded(const Vec3& v) {
  return NodeFloats{static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

/// Transposes the two squares of four by four that are the halves of the registers.
[[gnu::always_inline]] inline std::array<SimdFloat, 4> transposed_halves(
    const std::array<SimdFloat, 4>& rows) {
  const auto low = [](const SimdFloat& a, const SimdFloat& b) {
    return __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13);
  };
  const auto high = [](const SimdFloat& a, const SimdFloat& b) {
    return __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15);
  };
  const std::array even{low(rows[0], rows[2]), high(rows[0], rows[2])};
  const std::array odd{low(rows[1], rows[3]), high(rows[1], rows[3])};
  return {low(even[0], odd[0]), high(even[0], odd[0]), low(even[1], odd[1]), high(even[1], odd[1])};
}

/// Register i has number i of each node_in(lane).
template <class NodeIn>
[[gnu::always_inline]] inline std::array<SimdFloat, 4> by_number(const NodeIn& node_in) {
  const auto both = [&](int i) __attribute__((always_inline)) {
    return __builtin_shufflevector(node_in(i), node_in(i + 4), 0, 1, 2, 3, 4, 5, 6, 7);
  };
  return transposed_halves({both(0), both(1), both(2), both(3)});
}

[[gnu::always_inline]] inline Triple<SimdFloat> by_component(const NodesByLane& nodes) {
  const auto numbers = by_number([&](int lane) { return nodes[lane]; });
  return {numbers[0], numbers[1], numbers[2]};
}

[[gnu::always_inline]] inline NodesByLane by_lane(const Triple<SimdFloat>& vectors) {
  const auto rows = transposed_halves({vectors[0], vectors[1], vectors[2], SimdFloat{}});
  NodesByLane nodes{};
  for (int i = 0; i < 4; ++i) {
    nodes[i] = __builtin_shufflevector(rows[i], rows[i], 0, 1, 2, 3);
    nodes[i + 4] = __builtin_shufflevector(rows[i], rows[i], 4, 5, 6, 7);
  }
  return nodes;
}

}  // namespace cairn
