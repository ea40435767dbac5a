#pragma once

#include <span>
#include <vector>

#include "body/collision_shape.hpp"
#include "core/rigid_map.hpp"

namespace cairn {

/// Some surface nodes of a finite-element body, which stand for one of its points. A node has no
/// rotation, so the point takes the rigid motion that fits theirs best, and they share its force
/// and its couple without being stiffened.
class Patch {
 public:
  Patch() = default;
  /// The nodes within `radius` of `point`, in the shape's frame. There are at least the nearest
  /// four, and enough not to lie on a line.
  Patch(const CollisionShape& collider, const Vec3& point, double radius);

  [[nodiscard]] std::span<const int> nodes() const { return nodes_; }

  /// Takes the shape's frame to where the nodes are. `positions` are the body's.
  [[nodiscard]] RigidMap fit(const CollisionShape& collider, std::span<const Vec3> positions) const;

  /// How a node's velocity adds to the fitted velocity of a point, and to the fitted spin.
  struct Share {
    Mat3 velocity;
    Mat3 spin;
  };
  /// For each node. `point` is in space.
  [[nodiscard]] std::vector<Share> shares(std::span<const Vec3> positions, const Vec3& point) const;

 private:
  [[nodiscard]] Vec3 mean_of(std::span<const Vec3> positions) const;
  /// Σ r rᵀ, for the arms r from the mean.
  [[nodiscard]] Mat3 second_moment(std::span<const Vec3> positions) const;

  std::vector<int> nodes_;
};

}  // namespace cairn
