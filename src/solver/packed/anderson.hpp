#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/communicator.hpp"
#include "core/simd/floats.hpp"

namespace cairn {

/// Speeds up an iteration x ← g(x), by going on from that affine combination of the last few g
/// whose changes f = g − x combine to the least norm. See Walker and Ni, "Anderson acceleration for
/// fixed-point iterations". It forgets them whenever ‖f‖ grows.
class Anderson {
 public:
  /// A point may have more entries than a change: any that are affine in the others.
  void begin(int point_size, int change_size);

  /// Where the iteration is to leave its next f.
  [[nodiscard]] std::span<SimdFloat> change() { return change_; }

  /// Takes that in, and returns ‖f‖². Collective.
  double take_change(const Communicator& ranks);

  /// Replaces the g that goes with it by the next x.
  void combine(std::span<SimdFloat> point);

 private:
  static constexpr int depth = 3;

  /// The slot of the differences of an age, or of the latest if there are none so old.
  [[nodiscard]] int slot(int age) const {
    return (latest_ + (age < known_ ? depth - age : 0)) % depth;
  }

  std::vector<SimdFloat> change_;
  std::vector<SimdFloat> last_change_;
  std::vector<SimdFloat> last_point_;
  std::array<std::vector<SimdFloat>, depth> change_differences_;
  std::array<std::vector<SimdFloat>, depth> point_differences_;
  std::array<std::array<double, depth>, depth> products_{};  ///< of the former, by slot
  std::array<float, depth> weights_{};                       ///< by age
  int latest_ = 0;
  int known_ = 0;  ///< the count of differences
  double last_norm_ = 0;
};

}  // namespace cairn
