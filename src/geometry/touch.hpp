#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <span>

#include "core/vec3.hpp"

namespace cairn {

/// A material point, Σ weights[k] · nodes[k] over k < count.
struct SurfacePoint {
  std::array<double, 4> weights{};
  std::array<int, 4> nodes{};
  int count = 0;

  static SurfacePoint at_node(int node) { return {{1}, {node}, 1}; }

  /// A nodal field at the point.
  [[nodiscard]] Vec3 value_of(std::span<const Vec3> field) const {
    Vec3 sum;
    for (int k = 0; k < count; ++k) sum += weights[k] * field[nodes[k]];
    return sum;
  }
};

/// Names a touch within a pair of surfaces. It stays the same while they slide a little.
struct FeatureKey {
  enum class Kind : std::uint8_t { first_node, second_node, ridges };

  Kind kind = Kind::first_node;
  int feature = 0;  ///< the node, or the first surface's ridge
  int target = 0;   ///< the patch under the node, or the second surface's ridge

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated comparison
  auto operator<=>(const FeatureKey&) const = default;
};

/// A place where two surfaces touch, or nearly do.
struct Touch {
  FeatureKey key{};
  SurfacePoint first{};
  SurfacePoint second{};
  Vec3 point{};
  Vec3 normal{};    ///< a unit vector, out of the second surface and into the first
  double gap = 0;   ///< along the normal; negative for an overlap
  double size = 0;  ///< the shortest edge of the features that touch
};

}  // namespace cairn
