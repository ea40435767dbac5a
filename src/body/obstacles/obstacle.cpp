#include "body/obstacles/obstacle.hpp"

#include <utility>

namespace cairn {

ObstacleShape::ObstacleShape(const Solid& solid)
    : collision_shape_(solid, Kinematics::obstacle),
      bounds_(collision_shape_.bounds(Mat3::identity())) {
  if (collision_shape_.is_round()) {
    ellipsoid_ = collision_shape_.turned({}, Mat3::identity());
    return;
  }
  surface_.emplace(collision_shape_.surface()).move_to(collision_shape_.mesh().nodes);
  index_.emplace(*surface_);
}

Obstacle::Obstacle(int group, std::shared_ptr<const ObstacleShape> shape, const RigidMap& start,
                   std::shared_ptr<const Drive> drive, double time_step)
    : group_(group),
      shape_(std::move(shape)),
      start_(start),
      drive_(std::move(drive)),
      time_step_(time_step),
      end_(drive_ ? DriveState::start_of(*drive_) : DriveState{}),
      half_step_(frame_at(end_)),
      next_half_step_(half_step_) {}

void Obstacle::begin_step(double end_time) {
  time_ = end_time - time_step_ / 2;
  if (!moves()) return;
  half_step_ = frame_at(end_.advanced(*drive_, time_));
  step_start_ = final_frame();
  end_ = end_.advanced(*drive_, end_time);
  step_end_ = final_frame();
  next_half_step_ = frame_at(end_.advanced(*drive_, end_time + time_step_ / 2));
}

Vec3 Obstacle::velocity() const {
  if (!moves()) return {};
  const Drive& drive = *drive_;
  const Vec3 arm = end_.placement(drive).rotation * (start_.shift - drive.origin);
  return end_.velocity(drive) + cross(drive.angular_velocity.value(end_.time) * drive.axis, arm);
}

}  // namespace cairn
