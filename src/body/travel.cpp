#include "body/travel.hpp"

#include <algorithm>

#include "body/affine/affine_field.hpp"

namespace cairn {

double travel(const Body& body, std::span<const Vec3> positions, std::span<const Vec3> before) {
  positions = body.surface_of(positions);
  before = body.surface_of(before);
  if (body.prototype->is_affine()) {
    const AffineField now = AffineField::read(positions);
    const AffineField then = AffineField::read(before);
    return body.collision_shape().travel(now.vector - then.vector, now.matrix, then.matrix);
  }
  double squared = 0;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    squared = std::max(squared, squared_norm(positions[i] - before[i]));
  }
  return std::sqrt(squared);
}

BoundingBox velocity_bounds(const Body& body, std::span<const Vec3> positions,
                            std::span<const Vec3> velocities) {
  if (!body.prototype->is_affine()) return BoundingBox::around(body.surface_of(velocities));
  const auto [velocity, gradient] = AffineField::read(body.all_of(velocities));
  return body.collision_shape().velocity_bounds(velocity, gradient,
                                                AffineField::read(body.all_of(positions)).matrix);
}

}  // namespace cairn
