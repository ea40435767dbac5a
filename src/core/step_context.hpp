#pragma once

#include <cmath>

#include "core/vec3.hpp"

namespace cairn {

/// What the matrix A of a step depends on.
struct Pace {
  // NOLINTNEXTLINE(google-explicit-constructor): a length alone is that of a dynamic step
  Pace(double h, bool seeks_rest = false, int in_stage = 0)
      : length(h), is_static(seeks_rest), stage(in_stage) {}

  bool operator==(const Pace&) const = default;

  double length;
  bool is_static;
  int stage;  ///< which may have other supports
};

/// All that may differ from one time step to the next. Each stage of a step takes it, or its
/// length h, as an argument.
struct StepContext {
  long long number = 0;  ///< from 1; 0 stands for the start of a run
  double start = 0;
  double end = 0;
  double length = 0;  ///< h, which is end − start but for rounding
  Vec3 gravity{};
  int stage = 0;

  /// An iteration of a static increment is one step of the backward Euler rule, from rest, under
  /// the loads at the time `end`. Its length is then unrelated to the increment's.
  bool is_static = false;
  /// Whether obstacles and supports move from `start` to `end`, as they do once in an increment.
  bool is_driven = true;

  [[nodiscard]] Pace pace() const { return {length, is_static, stage}; }
  /// The time for which bodies move on by their velocities, and along the arcs of their spins.
  [[nodiscard]] double coasting_time() const { return is_static ? 0 : length; }

  /// The same from where the contacts are found to the step's end.
  [[nodiscard]] double time_to_end() const { return is_static ? length : length / 2; }

  /// In a run of equal steps. Their times are products, which do not drift as sums would.
  [[nodiscard]] static StepContext uniform(long long number, double length, const Vec3& gravity) {
    return {number, static_cast<double>(number - 1) * length, static_cast<double>(number) * length,
            length, gravity};
  }
};

/// The steps that reach `time`. A time that is a whole number of steps but for rounding is one.
[[nodiscard]] inline long long steps_to(double time, double time_step) {
  return static_cast<long long>(std::ceil(time / time_step - 1e-6));
}

}  // namespace cairn
