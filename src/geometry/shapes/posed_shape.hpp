#pragma once

#include <cstdint>
#include <variant>

#include "geometry/shapes/ellipsoid.hpp"
#include "geometry/shapes/surface.hpp"

namespace cairn {

/// The solid half-space behind a point. The unit vector `normal` points out of it.
struct Plane {
  Vec3 point{};
  Vec3 normal{};

  [[nodiscard]] double distance_to(const Vec3& x) const { return dot(x - point, normal); }

  /// The least distance to a point of the box.
  [[nodiscard]] double distance_to(const BoundingBox& box) const {
    Vec3 nearest;
    for (int axis = 0; axis < 3; ++axis) {
      nearest[axis] = normal[axis] > 0 ? box.lower[axis] : box.upper[axis];
    }
    return distance_to(nearest);
  }
};

/// A view of the boundary of a body or an obstacle, where it is now.
using PosedShape = std::variant<const Ellipsoid*, const Surface*, const Plane*>;

/// In the order of those alternatives. geometry/shape_pairs.hpp says how any two kinds touch.
enum class ShapeKind : std::uint8_t { ellipsoid, surface, plane };

[[nodiscard]] inline ShapeKind kind_of(const PosedShape& shape) {
  return static_cast<ShapeKind>(shape.index());
}

/// What a body or a bounded obstacle keeps for such a view.
using PosedSolid = std::variant<Ellipsoid, Surface>;

[[nodiscard]] inline PosedShape view_of(const PosedSolid& solid) {
  return std::visit([](const auto& shape) { return PosedShape(&shape); }, solid);
}

}  // namespace cairn
