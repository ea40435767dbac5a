#include "body/drive.hpp"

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
    case Drive::Quantity::acceleration:
      const Signal::Integrals integrals = signal.integrate(time, to);
      next.distance = distance + speed * (to - time) + integrals.twice;
      next.speed = speed + integrals.once;
      break;
  }
  return next;
}

RigidMap DriveState::placement(const Drive& drive) const {
  const Mat3 rotation = rotation_matrix(angle * drive.axis);
  return {rotation, drive.origin - rotation * drive.origin + distance * drive.direction};
}

}  // namespace cairn
