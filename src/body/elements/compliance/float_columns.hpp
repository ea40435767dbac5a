#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/simd/transposes.hpp"

namespace cairn {

/// A small compliance between nodes, in single precision. Its columns, and the velocities that it
/// gives, are padded to whole registers with at least one zero.
class FloatColumns {
 public:
  /// A share of an impulse.
  struct Term {
    int node = 0;
    float weight = 0;
  };

  /// The first `size` rows and columns of `entries`, whose columns are `stride` long.
  FloatColumns(std::span<const double> entries, int stride, int size);

  [[nodiscard]] int registers() const { return registers_; }

  struct Operands {
    const NodeFloats* impulses = nullptr;
    SimdFloat* velocities = nullptr;
  };

  /// So many bodies can share each read of the columns.
  static constexpr int group_size = 5;

  /// velocities = C impulses, for one body or a group.
  template <int Count>
  void multiply(const std::array<Operands, Count>& bodies) const;

  /// Adds the velocities that an impulse gives, if it is shared among nodes by `terms`.
  [[gnu::always_inline]] void add_response(std::span<const Term> terms,
                                           const std::array<float, 3>& impulse,
                                           SimdFloat* velocities) const {
    const std::ptrdiff_t stride = registers_;
    for (int first = 0; first < stride; first += panel) {
      std::array<SimdFloat, panel> sums;  // NOLINT(*-member-init): they are set at once
      for (int r = 0; r < panel; ++r) sums[r] = velocities[first + r];
      for (const auto [node, weight] : terms) {
        const SimdFloat* column = &columns_[3 * node * stride + first];
        for (int axis = 0; axis < 3; ++axis, column += stride) {
          for (int r = 0; r < panel; ++r) sums[r] += weight * impulse[axis] * column[r];
        }
      }
      for (int r = 0; r < panel; ++r) velocities[first + r] = sums[r];
    }
  }

 private:
  /// The sums of so many registers are formed together, which hides the latency of an addition.
  static constexpr int panel = 10;

  int size_;
  int registers_;
  std::vector<SimdFloat> columns_;
};

}  // namespace cairn
