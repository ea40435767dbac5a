#include "body/obstacle.hpp"

#include <utility>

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

Obstacle::Obstacle(int group, const Vec3& point, const Vec3& normal, Drive drive, double time_step)
    : group_(group),
      point_(point),
      normal_(normalized(normal)),
      drive_(std::move(drive)),
      time_step_(time_step),
      end_(DriveState::start_of(drive_)),
      half_step_(end_.placement(drive_)),
      next_half_step_(half_step_) {}

void Obstacle::begin_step(double end_time) {
  half_step_ = end_.advanced(drive_, end_time - time_step_ / 2).placement(drive_);
  end_ = end_.advanced(drive_, end_time);
  next_half_step_ = end_.advanced(drive_, end_time + time_step_ / 2).placement(drive_);
}

Vec3 Obstacle::velocity() const {
  const Vec3 arm = end_.placement(drive_).rotation * (point_ - drive_.origin);
  return end_.speed * drive_.direction +
         cross(drive_.angular_velocity.value(end_.time) * drive_.axis, arm);
}

}  // namespace cairn
