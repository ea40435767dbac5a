#pragma once

#include "core/mat3.hpp"
#include "core/signal.hpp"

namespace cairn {

/// x ↦ rotation · x + shift
struct RigidMap {
  Mat3 rotation = Mat3::identity();
  Vec3 shift{};

  [[nodiscard]] Vec3 operator()(const Vec3& x) const { return rotation * x + shift; }
  [[nodiscard]] Vec3 inverse_of(const Vec3& x) const {
    return transpose_times(rotation, x - shift);
  }
};

/// A motion that signals prescribe: a turn about an axis, then a shift.
struct Drive {
  enum class Quantity { displacement, velocity, acceleration };

  Signal translation{};
  Quantity quantity = Quantity::velocity;
  Vec3 direction{};

  Signal angular_velocity{};
  Vec3 axis{};  ///< a unit vector, or zero
  Vec3 origin{};
};

/// A drive at one time.
struct DriveState {
  double time = 0;
  double distance = 0;
  double speed = 0;
  double angle = 0;

  static DriveState start_of(const Drive& drive) { return DriveState{}.advanced(drive, 0); }

  /// The state at the later time `to`. The signals are integrated exactly.
  [[nodiscard]] DriveState advanced(const Drive& drive, double to) const;

  /// Takes a point from where the deck puts it to where it is.
  [[nodiscard]] RigidMap placement(const Drive& drive) const;
};

/// A solid half-space that moves as it is told, whatever pushes on it.
class Obstacle {
 public:
  Obstacle(int group, const Vec3& point, const Vec3& normal, Drive drive, double time_step);

  /// Moves to the middle of the step that ends at `end_time`.
  void begin_step(double end_time);

  [[nodiscard]] int group() const { return group_; }

  // In the middle of the step, where contacts are found:
  [[nodiscard]] Vec3 normal() const { return half_step_.rotation * normal_; }
  [[nodiscard]] double distance_to(const Vec3& x) const {
    return dot(half_step_.inverse_of(x) - point_, normal_);
  }

  /// The mean velocity from this half step to the next, of the material point at `x`. A body that
  /// sticks moves with the same mean, so it cannot drift.
  [[nodiscard]] Vec3 velocity_at(const Vec3& x) const {
    return (next_half_step_(half_step_.inverse_of(x)) - x) / time_step_;
  }

  // Of the plane's own point, at the end of the step:
  [[nodiscard]] Vec3 position() const { return end_.placement(drive_)(point_); }
  [[nodiscard]] Vec3 velocity() const;

 private:
  int group_;
  Vec3 point_;
  Vec3 normal_;
  Drive drive_;
  double time_step_;
  DriveState end_;
  RigidMap half_step_;
  RigidMap next_half_step_;
};

}  // namespace cairn
