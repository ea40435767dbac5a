#include "constraint/wrenches/couples.hpp"

#include <algorithm>

#include "core/rotation.hpp"

namespace cairn {

double Couples::length_of(const Contact& contact) const {
  double size = BoundingBox::far;
  contact.for_each_side([&](int body, const SurfacePoint& /*point*/, double /*sign*/) {
    size = std::min(size, bodies_.all()[body].collision_shape().feature_size());
  });
  return size / 2;
}

Grip Couples::grip_at(const Contact& contact, int body, const SurfacePoint& point) {
  const Body& held = bodies_.all()[body];
  if (held.prototype->is_affine()) return {body, contact.geometry.point};
  NodeWeight nearest = point.term(0);
  for (int k = 1; k < point.count; ++k) {
    if (point.term(k).weight > nearest.weight) nearest = point.term(k);
  }
  const CollisionShape& collider = held.collision_shape();
  const auto patch = patches_.try_emplace({held.identity.prototype, nearest.node}, collider,
                                          collider.mesh().nodes[nearest.node], 0.0);
  return {body, contact.geometry.point, &patch.first->second};
}

void Couples::flag_nodes(const Contact& contact, std::span<char> used) {
  contact.for_each_side([&](int body, const SurfacePoint& point, double /*sign*/) {
    grip_at(contact, body, point).flag_nodes(bodies_, used);
  });
}

int Couples::add_row(const Contact& contact, const Mat3& frame, const ImpulseHistory& history,
                     double h, const ExtraRows& rows) {
  const double length = length_of(contact);
  const int row = rows.add(frame * history.last() / length, frame * history.forecast() / length);
  contact.for_each_side([&](int body, const SurfacePoint& point, double sign) {
    rows.wrenches.add_side(grip_at(contact, body, point), {}, sign * length * frame);
  });
  if (contact.on_obstacle() && obstacles_[contact.obstacle()].moves()) {
    const Obstacle& obstacle = obstacles_[contact.obstacle()];
    const Mat3 turn = obstacle.next_frame().rotation * transposed(obstacle.frame().rotation);
    rows.free_velocity[row] = -length / h * (frame * rotation_vector(turn));
  }
  return row;
}

}  // namespace cairn
