#pragma once

#include "core/rigid_map.hpp"
#include "core/signal.hpp"

namespace cairn {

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

}  // namespace cairn
