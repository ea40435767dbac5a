#pragma once

#include <span>
#include <vector>

#include "core/floats.hpp"

namespace cairn {

/// Speeds up an iteration x ← g(x), by going on from g + β (g − the last g). β grows as in
/// Nesterov's method, but only up to a cap, and falls back whenever the change g − x grows.
///
/// It takes each entry of g once, whenever that is ready, so it needs no pass of its own.
class Momentum {
 public:
  void begin(std::span<const Floats> point);

  /// Takes an entry of g, and returns that of the next x.
  [[nodiscard]] [[gnu::always_inline]] Floats past(int index, const Floats& value) {
    const Floats next = value + weight_ * (value - last_[index]);
    last_[index] = value;
    return next;
  }

  /// Does so in place, for the entries from `first` on.
  void carry(std::span<Floats> point, int first);

  /// After each iteration, with its ‖g − x‖².
  void note(double change);

  /// The last g.
  [[nodiscard]] std::span<const Floats> last() const { return last_; }

 private:
  std::vector<Floats> last_;
  float weight_ = 0;  ///< β
  double age_ = 0;    ///< the iterations so far, less those that were forgotten
  double least_change_ = 0;
};

}  // namespace cairn
