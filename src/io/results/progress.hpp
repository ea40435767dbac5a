#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>

namespace cairn {

enum class ProgressStyle : std::uint8_t {
  silent,
  terminal,  ///< one line, rewritten in place
  log,       ///< plain lines, which grow rarer as the run goes on
};

/// Shows the step, the simulated time and an estimate of the wall-clock time left.
class Progress {
 public:
  /// `first_step` is the count of steps that a restart begins with.
  Progress(std::ostream& stream, ProgressStyle style, long long total_steps,
           long long first_step = 0);

  /// Clears a terminal's line for whatever is printed next.
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void expect(long long total_steps) { total_steps_ = total_steps; }

  /// `seconds` is the wall-clock time that the steps so far have taken.
  void update(long long steps, double time, double seconds);

 private:
  [[nodiscard]] double pause(double seconds) const;

  std::ostream& stream_;
  ProgressStyle style_;
  long long total_steps_;
  long long shown_steps_;
  double shown_seconds_ = 0;
  double seconds_per_step_ = 0;
};

/// "4.2 s", "3 min 20 s" or "26 h 05 min".
[[nodiscard]] std::string duration_text(double seconds);

}  // namespace cairn
