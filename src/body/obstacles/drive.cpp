#include "body/obstacles/drive.hpp"

#include "core/rotation.hpp"

namespace cairn {

DriveState DriveState::advanced(const Drive& drive, double to) const {
  DriveState next{.time = to, .angle = angle + drive.angular_velocity.integrate(time, to).once};
  const Signal& signal = drive.translation;
  switch (drive.quantity) {
    case Drive::Quantity::displacement:
      next.distance = signal.value(to);
      next.speed = signal.rate(to);
      break;
    case Drive::Quantity::velocity:
      next.distance = distance + signal.integrate(time, to).once;
      next.speed = signal.value(to);
      break;
    case Drive::Quantity::force:
      next.distance = distance + speed * (to - time);
      next.speed = speed;
      next.cruise = cruise;
      next.stiffness = stiffness;
      break;
    case Drive::Quantity::acceleration:
      const Signal::Integrals integrals = signal.integrate(time, to);
      next.distance = distance + speed * (to - time) + integrals.twice;
      next.speed = speed + integrals.once;
      break;
  }
  next.travel = travel + (to - time) * gained_velocity;
  next.gained_velocity = gained_velocity;
  for (const Drive::Component& component : drive.components) {
    if (component.quantity == Drive::Quantity::displacement) continue;
    const Signal::Integrals integrals = component.signal.integrate(time, to);
    const bool is_velocity = component.quantity == Drive::Quantity::velocity;
    next.travel += (is_velocity ? integrals.once : integrals.twice) * component.direction;
    if (!is_velocity) next.gained_velocity += integrals.once * component.direction;
  }
  return next;
}

Vec3 DriveState::velocity(const Drive& drive) const {
  Vec3 sum = speed * drive.direction + gained_velocity;
  for (const auto& [signal, quantity, direction] : drive.components) {
    if (quantity == Drive::Quantity::displacement) sum += signal.rate(time) * direction;
    if (quantity == Drive::Quantity::velocity) sum += signal.value(time) * direction;
  }
  return sum;
}

RigidMap DriveState::placement(const Drive& drive) const {
  const Mat3 rotation = rotation_matrix(angle * drive.axis);
  Vec3 shift = drive.origin - rotation * drive.origin + distance * drive.direction + travel;
  for (const auto& [signal, quantity, direction] : drive.components) {
    if (quantity == Drive::Quantity::displacement) shift += signal.value(time) * direction;
  }
  return {rotation, shift};
}

}  // namespace cairn
