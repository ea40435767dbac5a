#pragma once

#include <limits>
#include <span>

#include "core/vec3.hpp"

namespace cairn {

/// A box along the axes. It starts empty.
struct BoundingBox {
  static constexpr double far = std::numeric_limits<double>::infinity();

  Vec3 lower{far, far, far};
  Vec3 upper{-far, -far, -far};

  static BoundingBox around(std::span<const Vec3> points) {
    BoundingBox box;
    for (const Vec3& point : points) box.include(point);
    return box;
  }

  void include(const Vec3& point) { include(BoundingBox{point, point}); }
  void include(const BoundingBox& other) {
    lower = componentwise_min(lower, other.lower);
    upper = componentwise_max(upper, other.upper);
  }

  [[nodiscard]] BoundingBox grown(double margin) const {
    const Vec3 shift{margin, margin, margin};
    return {lower - shift, upper + shift};
  }

  [[nodiscard]] BoundingBox shifted(const Vec3& shift) const {
    return {lower + shift, upper + shift};
  }

  /// Boxes that only touch overlap.
  [[nodiscard]] bool overlaps(const BoundingBox& other) const {
    return lower[0] <= other.upper[0] && other.lower[0] <= upper[0] && lower[1] <= other.upper[1] &&
           other.lower[1] <= upper[1] && lower[2] <= other.upper[2] && other.lower[2] <= upper[2];
  }

  [[nodiscard]] Vec3 centre() const { return 0.5 * (lower + upper); }
};

}  // namespace cairn
