#pragma once

#include <cmath>

#include "core/vec3.hpp"

namespace cairn {

/// All that may differ from one time step to the next. Each stage of a step takes it, or its
/// length h, as an argument.
struct StepContext {
  long long number = 0;  ///< from 1; 0 stands for the start of a run
  double start = 0;
  double end = 0;
  double length = 0;  ///< h, which is end − start but for rounding
  Vec3 gravity{};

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
