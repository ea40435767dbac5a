#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "core/rigid_map.hpp"

namespace cairn {

/// The obstacle that carries the bodies, such as a shaking table. What matters is their motion on
/// it.
class Ground {
 public:
  /// It stands still, and has no name.
  Ground() = default;
  explicit Ground(std::string name) : name_(std::move(name)) {}

  /// Takes its points from the start to where they are, in the order of time.
  void add(double time, const RigidMap& motion) {
    times_.push_back(time);
    motions_.push_back(motion);
  }

  [[nodiscard]] bool moves() const { return !times_.empty(); }
  [[nodiscard]] const std::string& name() const { return name_; }

  /// Whether `time` is no later than its last row.
  [[nodiscard]] bool is_known_at(double time) const { return moves() && time <= times_.back(); }
  /// At the last row up to `time`.
  [[nodiscard]] RigidMap motion_at(double time) const {
    const auto rows = std::ranges::upper_bound(times_, time) - times_.begin();
    return rows == 0 ? RigidMap{} : motions_[rows - 1];
  }

 private:
  std::string name_;
  std::vector<double> times_;
  std::vector<RigidMap> motions_;
};

}  // namespace cairn
