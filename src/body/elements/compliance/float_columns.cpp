#include "body/elements/compliance/float_columns.hpp"

namespace cairn {

FloatColumns::FloatColumns(std::span<const double> entries, int stride, int size)
    : size_(size),
      registers_(panel * (size / (panel * float_lanes) + 1)),
      columns_(static_cast<std::size_t>(size) * registers_) {
  const auto numbers = numbers_of(std::span(columns_));
  for (int column = 0; column < size; ++column) {
    for (int row = 0; row < size; ++row) {
      numbers[column * registers_ * float_lanes + row] =
          static_cast<float>(entries[column * stride + row]);
    }
  }
}

template <int Count>
void FloatColumns::multiply(const std::array<Operands, Count>& bodies) const {
  constexpr int height = panel / Count;
  for (int first = 0; first < registers_; first += height) {
    std::array<std::array<SimdFloat, height>, Count> sums{};
    const SimdFloat* column = &columns_[first];
    for (int node = 0; node < size_ / 3; ++node) {
      for (int axis = 0; axis < 3; ++axis, column += registers_) {
        for (int b = 0; b < Count; ++b) {
          const float impulse = reinterpret_cast<const float*>(&bodies[b].impulses[node])[axis];
          for (int r = 0; r < height; ++r) sums[b][r] += impulse * column[r];
        }
      }
    }
    for (int b = 0; b < Count; ++b) {
      for (int r = 0; r < height; ++r) bodies[b].velocities[first + r] = sums[b][r];
    }
  }
}

template void FloatColumns::multiply<1>(const std::array<Operands, 1>&) const;
template void FloatColumns::multiply<FloatColumns::group_size>(
    const std::array<Operands, group_size>&) const;

}  // namespace cairn
