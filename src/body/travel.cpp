#include "body/travel.hpp"

#include <algorithm>

#include "body/affine/affine_field.hpp"

namespace cairn {
namespace {

/// A bound on the change of a round shape's extent √(nᵀ Q n) along any n, from the changes of its
/// axes A and of Q = A Aᵀ.
double swelling(const CollisionShape& collider, const Mat3& axes_change,
                const Mat3& spread_change) {
  return std::min(frobenius_norm(axes_change),
                  frobenius_norm(spread_change) / collider.feature_size());
}

std::span<const Vec3> surface_nodes(const CollisionShape& collider) {
  return std::span(collider.mesh().nodes).first(collider.surface_node_count());
}

}  // namespace

[[gnu::flatten]] double travel(const Body& body, std::span<const Vec3> positions,
                               std::span<const Vec3> before) {
  positions = body.surface_of(positions);
  before = body.surface_of(before);
  double squared = 0;
  if (!body.prototype->is_affine()) {
    for (std::size_t i = 0; i < positions.size(); ++i) {
      squared = std::max(squared, squared_norm(positions[i] - before[i]));
    }
    return std::sqrt(squared);
  }

  const CollisionShape& collider = body.collision_shape();
  const AffineField now = AffineField::read(positions);
  const AffineField then = AffineField::read(before);
  const AffineField change{now.vector - then.vector, now.matrix - then.matrix};
  if (collider.is_round()) {
    const Mat3 axes = collider.axes(now.matrix);
    const Mat3 old_axes = collider.axes(then.matrix);
    return norm(change.vector) +
           swelling(collider, axes - old_axes,
                    axes * transposed(axes) - old_axes * transposed(old_axes));
  }
  for (const Vec3& node : surface_nodes(collider)) {
    squared = std::max(squared, squared_norm(change.at(node)));
  }
  return std::sqrt(squared);
}

[[gnu::flatten]] BoundingBox velocity_bounds(const Body& body, std::span<const Vec3> positions,
                                             std::span<const Vec3> velocities) {
  if (!body.prototype->is_affine()) return BoundingBox::around(body.surface_of(velocities));

  const CollisionShape& collider = body.collision_shape();
  const Mat3 placing = AffineField::read(body.all_of(positions)).matrix;
  const auto [velocity, gradient] = AffineField::read(body.all_of(velocities));
  if (collider.is_round()) {
    const Mat3 axes = collider.axes(placing);
    const Mat3 rate = gradient * axes;
    return BoundingBox{velocity, velocity}.grown(
        swelling(collider, rate, 2 * symmetric_part(rate * transposed(axes))));
  }
  const BoundingBox around_centre = collider.bounds(gradient * placing);
  return {velocity + around_centre.lower, velocity + around_centre.upper};
}

}  // namespace cairn
