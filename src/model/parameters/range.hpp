#pragma once

#include <cstdint>
#include <limits>
#include <string>

namespace cairn {

/// The values that a number may take, or each number of an array. None may be beyond ±1e50.
struct Range {
  static constexpr double unbounded = std::numeric_limits<double>::infinity();

  /// In place of the usual words, for a value beyond one end. The cause follows the value.
  struct Complaint {
    const char* cause = nullptr;
    const char* remedy = nullptr;
  };
  /// Where a zero that is outside the bounds stands for none.
  enum class Zero : std::uint8_t { nowhere, in_a_model, anywhere };

  double lower = -unbounded;
  double upper = unbounded;
  bool excludes_lower = false;
  bool excludes_upper = false;
  Complaint below{};
  Complaint above{};
  Zero zero = Zero::nowhere;
  bool is_direction = false;  ///< a vector that is not zero
  bool takes_any_size =
      false;  ///< it is never multiplied, and so may be as small or large as a double

  [[nodiscard]] constexpr Range or_zero(Zero where) const {
    Range range = *this;
    range.zero = where;
    return range;
  }

  /// Throws an InputError at `path` for a value outside it.
  void check(const std::string& path, double value) const;

  /// Such as "above 0 and at most 1". It is empty for any finite number.
  [[nodiscard]] std::string description() const;
};

namespace ranges {

inline constexpr Range finite{};
inline constexpr Range positive{.lower = 0, .excludes_lower = true};
inline constexpr Range not_negative{.lower = 0};
inline constexpr Range direction{.is_direction = true};
constexpr Range at_least(double lower) { return {.lower = lower}; }
constexpr Range between(double lower, double upper) { return {lower, upper}; }
constexpr Range positive_up_to(double upper) { return {0, upper, true}; }
constexpr Range strictly_between(double lower, double upper, const Range::Complaint& complaint) {
  return {lower, upper, true, true, complaint, complaint};
}

}  // namespace ranges

}  // namespace cairn
