#pragma once

#include <algorithm>
#include <cmath>

namespace cairn {

/// Picks the first step that reaches each multiple of an interval of simulated time. It keeps no
/// state, so it cannot drift.
class Schedule {
 public:
  /// An interval that is shorter than the time step picks every step.
  Schedule(double interval, double time_step)
      : interval_(interval), steps_per_interval_(std::max(interval / time_step, 1.0)) {}

  /// Whether the step that brought the count of steps to `steps` is picked.
  [[nodiscard]] bool is_due(long long steps) const {
    return intervals_in(steps) > intervals_in(steps - 1);
  }

  /// The same for a step of any length, from one time to another.
  [[nodiscard]] bool is_due(double start, double end) const {
    const double slack = 1e-4 * std::min(end - start, interval_);
    return std::floor((end + slack) / interval_) > std::floor((start + slack) / interval_);
  }

 private:
  [[nodiscard]] double intervals_in(long long steps) const {
    constexpr double slack = 1e-4;  // of a step, for the rounding of interval / time_step
    return std::floor((static_cast<double>(steps) + slack) / steps_per_interval_);
  }

  double interval_;
  double steps_per_interval_;
};

}  // namespace cairn
