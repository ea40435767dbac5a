#pragma once

#include <chrono>

namespace cairn {

/// Wall-clock time.
class Stopwatch {
 public:
  /// Seconds since the start or the last lap.
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

  /// Returns seconds(), and starts again.
  double lap() {
    const auto before = start_;
    start_ = Clock::now();
    return std::chrono::duration<double>(start_ - before).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace cairn
