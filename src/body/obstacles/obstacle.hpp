#pragma once

#include <memory>
#include <optional>

#include "body/collision_shape.hpp"
#include "body/mass_properties.hpp"
#include "body/obstacles/drive.hpp"
#include "core/rotation.hpp"
#include "core/step_context.hpp"
#include "geometry/faceted/near_features.hpp"
#include "geometry/periodic_cell.hpp"
#include "geometry/shapes/posed_shape.hpp"

namespace cairn {

/// The shape of an obstacle with bounds, in its own frame. It never moves, so however many facets
/// it has, they are indexed once. Bodies are brought into its frame.
class ObstacleShape {
 public:
  explicit ObstacleShape(const Solid& solid);
  ObstacleShape(const ObstacleShape&) = delete;
  ObstacleShape& operator=(const ObstacleShape&) = delete;
  ~ObstacleShape() = default;

  [[nodiscard]] const CollisionShape& collision_shape() const { return collision_shape_; }
  [[nodiscard]] const BoundingBox& bounds() const { return bounds_; }
  [[nodiscard]] PosedShape posed() const { return view_of(solid_); }
  /// Null for a round shape.
  [[nodiscard]] const SurfaceIndex* index() const { return index_ ? &*index_ : nullptr; }

 private:
  CollisionShape collision_shape_;
  BoundingBox bounds_;
  std::vector<Vec3> vertices_;
  PosedSolid solid_;
  std::optional<SurfaceIndex> index_;
};

/// A solid that moves as it is told, whatever pushes on it.
class Obstacle {
 public:
  /// `start` places the shape's own frame. Without a shape, the obstacle is the half-space z ≤ 0 of
  /// that frame. Without a drive, it stands still.
  Obstacle(int group, std::shared_ptr<const ObstacleShape> shape, const RigidMap& start,
           std::shared_ptr<const Drive> drive);

  /// Moves to the middle of the step. In a static one it stays, with the velocities of the screw
  /// that takes it to the end.
  void begin_step(const StepContext& step);

  /// Makes it a belt, whose surface runs with that velocity at the start.
  void run_surface(const Vec3& velocity) { belt_ = transpose_times(start_.rotation, velocity); }
  /// Gives it images along those of the cell's axes where it is short, unless it turns.
  void repeat_in(const PeriodicCell& cell);

  // For one that moves along direction() to bear a force:
  [[nodiscard]] bool bears_force() const {
    return moves() && drive_->quantity == Drive::Quantity::force;
  }
  [[nodiscard]] double force_to_bear(double time) const {
    return std::max(0.0, drive_->translation.value(time));
  }
  [[nodiscard]] const Vec3& direction() const { return drive_->direction; }
  void steer(double speed, double cruise, double stiffness) {
    end_.stiffness = stiffness;
    end_.speed = speed;
    end_.cruise = cruise;
  }

  /// It is gone in the steps whose middle is at `time` or later.
  void remove_at(double time) { until_ = time; }
  /// In the step that began last.
  [[nodiscard]] bool is_gone() const { return time_ >= until_; }

  // What a checkpoint needs:
  [[nodiscard]] const DriveState& drive_state() const { return end_; }
  void resume_after(const StepContext& step) { time_ = std::max(0.0, middle_of(step)); }
  /// Goes on from the end of a step, and until the next stands at `frame`.
  void resume(const DriveState& end, const RigidMap& frame) {
    end_ = end;
    half_step_ = next_half_step_ = frame;
  }

  [[nodiscard]] int group() const { return group_; }
  /// Null for a plane.
  [[nodiscard]] const ObstacleShape* shape() const { return shape_.get(); }
  [[nodiscard]] ShapeKind shape_kind() const {
    return shape_ ? shape_->collision_shape().kind() : ShapeKind::plane;
  }
  [[nodiscard]] bool moves() const { return drive_ != nullptr; }
  [[nodiscard]] bool is_belt() const { return belt_ != Vec3{}; }
  [[nodiscard]] const PeriodicCell& cell() const { return cell_; }

  // In the middle of the step, where contacts are found:
  [[nodiscard]] const RigidMap& frame() const { return half_step_; }
  [[nodiscard]] const RigidMap& next_frame() const { return next_half_step_; }
  /// That of its image which is nearest to a point. It must have bounds.
  [[nodiscard]] RigidMap frame_near(const Vec3& point) const {
    return {half_step_.rotation,
            half_step_.shift + cell_.periods_in(point - half_step_(shape_->bounds().centre()))};
  }
  /// What a belt adds to the velocities below, where it has that normal. In a static step it
  /// stands.
  [[nodiscard]] Vec3 belt_velocity(const Vec3& normal) const {
    if (!is_belt() || is_static_) return {};
    const Vec3 velocity = half_step_.rotation * belt_;
    return velocity - dot(velocity, normal) * normal;
  }
  [[nodiscard]] Plane plane() const {
    return {half_step_.shift, half_step_.rotation * Vec3{0, 0, 1}};
  }
  /// The mean velocity from this half step to the next, of the material point at `x`. A body that
  /// sticks moves with the same mean, so it cannot drift.
  [[nodiscard]] Vec3 velocity_at(const Vec3& x) const {
    if (screw_) return screw_->at(x);
    return moves() ? (next_half_step_(half_step_.inverse_of(x)) - x) / duration_ : Vec3{};
  }

  /// The mean velocity from the start of the step to its end, of the same point.
  [[nodiscard]] Vec3 mean_velocity_at(const Vec3& x) const {
    if (screw_) return screw_->at(x);
    const Vec3 own = half_step_.inverse_of(x);
    return (step_end_(own) - step_start_(own)) / duration_;
  }
  [[nodiscard]] Vec3 mean_spin() const {
    return rotation_vector(step_end_.rotation * transposed(step_start_.rotation)) / duration_;
  }

  // At the end of the step:
  [[nodiscard]] RigidMap final_frame() const { return frame_at(end_); }
  /// Of the shape's origin.
  [[nodiscard]] Vec3 position() const { return final_frame().shift; }
  [[nodiscard]] Vec3 velocity() const;
  [[nodiscard]] Vec3 spin() const {
    return moves() ? drive_->angular_velocity.value(end_.time) * drive_->axis : Vec3{};
  }

 private:
  [[nodiscard]] static double middle_of(const StepContext& step) {
    return step.is_static ? (step.start + step.end) / 2 : step.end - step.length / 2;
  }
  [[nodiscard]] RigidMap frame_at(const DriveState& state) const {
    return moves() ? state.placement(*drive_).after(start_) : start_;
  }

  int group_;
  std::shared_ptr<const ObstacleShape> shape_;
  RigidMap start_;
  std::shared_ptr<const Drive> drive_;
  double until_ = BoundingBox::far;
  Vec3 belt_;  ///< in its own frame
  PeriodicCell cell_;

  // Of the step that began last:
  double time_ = 0;  ///< at its middle
  double duration_ = 1;
  bool is_static_ = false;
  DriveState end_;
  RigidMap half_step_;
  RigidMap next_half_step_;
  RigidMap step_start_;
  RigidMap step_end_;
  std::optional<Twist> screw_;  ///< about the origin, if it is static
};

}  // namespace cairn
