#include "body/obstacles/obstacle.hpp"

#include <utility>

namespace cairn {

ObstacleShape::ObstacleShape(const Solid& solid)
    : collision_shape_(solid, Kinematics::obstacle),
      bounds_(collision_shape_.bounds(Mat3::identity())),
      vertices_(collision_shape_.surface_node_count()),
      solid_(collision_shape_.unposed()) {
  collision_shape_.pose({}, Mat3::identity(), true, vertices_, solid_);
  if (const auto* surface = std::get_if<Surface>(&solid_)) index_.emplace(*surface);
}

Obstacle::Obstacle(int group, std::shared_ptr<const ObstacleShape> shape, const RigidMap& start,
                   std::shared_ptr<const Drive> drive)
    : group_(group),
      shape_(std::move(shape)),
      start_(start),
      drive_(std::move(drive)),
      end_(drive_ ? DriveState::start_of(*drive_) : DriveState{}),
      half_step_(frame_at(end_)),
      next_half_step_(half_step_) {}

void Obstacle::repeat_in(const PeriodicCell& cell) {
  if (!shape_ || (moves() && drive_->axis != Vec3{})) return;
  cell_ = cell;
  const BoundingBox box = shape_->collision_shape().bounds(start_.rotation);
  for (int axis = 0; axis < 3; ++axis) {
    if (box.upper[axis] - box.lower[axis] > cell.periods[axis] / 2) cell_.periods[axis] = 0;
  }
}

void Obstacle::begin_step(const StepContext& step) {
  is_static_ = step.is_static;
  duration_ = step.length;
  time_ = middle_of(step);
  if (!moves()) return;
  screw_.reset();
  if (step.is_static) {
    half_step_ = step_start_ = final_frame();
    if (step.is_driven) end_ = end_.advanced(*drive_, step.end);
    next_half_step_ = step_end_ = final_frame();
    const Vec3 spin = step.is_driven ? mean_spin() : Vec3{};
    const Vec3 velocity =
        inverse(screw_matrix(duration_ * spin)) * (step_end_.shift - step_start_.shift) / duration_;
    screw_ = {velocity - cross(spin, step_start_.shift), spin};
    return;
  }
  half_step_ = frame_at(end_.advanced(*drive_, time_));
  step_start_ = final_frame();
  end_ = end_.advanced(*drive_, step.end);
  step_end_ = final_frame();
  next_half_step_ = frame_at(end_.advanced(*drive_, step.end + step.length / 2));
}

Vec3 Obstacle::velocity() const {
  if (!moves()) return {};
  const Drive& drive = *drive_;
  const Vec3 arm = end_.placement(drive).rotation * (start_.shift - drive.origin);
  return end_.velocity(drive) + cross(spin(), arm);
}

}  // namespace cairn
