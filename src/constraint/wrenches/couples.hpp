#pragma once

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "constraint/history/warm_start.hpp"
#include "constraint/world.hpp"
#include "constraint/wrenches/extra_rows.hpp"

namespace cairn {

/// The rows by which contacts resist rolling and spinning. Each is the relative spin, in the
/// contact's frame, times a length that makes it about as compliant as the contact.
class Couples {
 public:
  /// The world must outlive this object.
  explicit Couples(const World& world) : bodies_(world.bodies), obstacles_(world.obstacles) {}

  /// The couple's impulse is its row's times this.
  [[nodiscard]] double length_of(const Contact& contact) const;

  void flag_nodes(const Contact& contact, std::span<char> used);

  /// Returns the row. Its B is only the obstacle's part.
  int add_row(const Contact& contact, const Mat3& frame, const ImpulseHistory& history, double h,
              const ExtraRows& rows);

 private:
  [[nodiscard]] Grip grip_at(const Contact& contact, int body, const SurfacePoint& point);

  const Bodies& bodies_;
  std::span<const Obstacle> obstacles_;
  std::map<std::pair<int, int>, Patch> patches_;  ///< by prototype and node
};

}  // namespace cairn
