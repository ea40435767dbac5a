#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "core/communicator.hpp"

namespace cairn {

/// The ranks among which a body's elements are shared. For a whole body there are none, and its
/// sums are complete as they are.
class Sharers {
 public:
  Sharers() = default;
  explicit Sharers(const Communicator& ranks) : ranks_(ranks) {}

  /// Replaces each of this rank's sums, which consist of doubles, by that over the body.
  /// Collective.
  template <class... Sums>
  void add_up(Sums&... sums) const {
    if (!ranks_) return;
    std::array<double, (sizeof(Sums) + ...) / sizeof(double)> all{};
    const auto numbers = []<class Sum>(Sum& sum) {
      constexpr std::size_t bytes = sizeof(Sum);
      return std::span(reinterpret_cast<double*>(&sum), bytes / sizeof(double));
    };
    auto next = all.begin();
    ((next = std::ranges::copy(numbers(sums), next).out), ...);
    ranks_->sum_each(all);
    next = all.begin();
    ((next = std::ranges::copy_n(next, std::ssize(numbers(sums)), numbers(sums).begin()).in), ...);
  }

  [[nodiscard]] double sum(double own) const { return ranks_ ? ranks_->sum(own) : own; }
  [[nodiscard]] bool any(bool own) const { return ranks_ ? ranks_->any(own) : own; }
  [[nodiscard]] bool exist() const { return ranks_.has_value(); }

 private:
  std::optional<Communicator> ranks_;
};

}  // namespace cairn
