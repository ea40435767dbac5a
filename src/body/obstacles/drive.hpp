#pragma once

#include <vector>

#include "core/rigid_map.hpp"
#include "core/signal.hpp"

namespace cairn {

/// A motion that signals prescribe: a turn about an axis, then a shift.
struct Drive {
  /// For a force, DriveState::speed is set from outside.
  enum class Quantity { displacement, velocity, acceleration, force };

  Signal translation{};
  Quantity quantity = Quantity::velocity;
  Vec3 direction{};

  Signal angular_velocity{};
  Vec3 axis{};  ///< a unit vector, or zero
  Vec3 origin{};

  struct Component {
    Signal signal{};
    Quantity quantity = Quantity::velocity;
    Vec3 direction{};
  };
  std::vector<Component> components{};  ///< shifts that add to the first
};

/// A drive at one time.
struct DriveState {
  double time = 0;
  double distance = 0;
  double speed = 0;
  double angle = 0;

  // Sums over the components that are integrated:
  Vec3 travel{};           ///< the shift by velocities and accelerations
  Vec3 gained_velocity{};  ///< by accelerations alone

  // Of one that bears a force:
  double cruise = 0;     ///< the lasting part of its speed
  double stiffness = 0;  ///< the greatest that it has met of late

  static DriveState start_of(const Drive& drive) { return DriveState{}.advanced(drive, 0); }

  /// The state at the later time `to`. The signals are integrated exactly.
  [[nodiscard]] DriveState advanced(const Drive& drive, double to) const;

  /// Of the shift.
  [[nodiscard]] Vec3 velocity(const Drive& drive) const;

  /// Takes a point from where the deck puts it to where it is.
  [[nodiscard]] RigidMap placement(const Drive& drive) const;
};

}  // namespace cairn
