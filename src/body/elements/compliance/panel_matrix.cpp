#include "body/elements/compliance/panel_matrix.hpp"

#include <algorithm>
#include <array>

#include "core/threads.hpp"

namespace cairn {
namespace {

// The sums of one panel and one group of vectors stay in registers: 32 with AVX-512, else 16.
constexpr int panel_registers = 2;
constexpr int panel_rows = panel_registers * simd_width;
constexpr int group_size = simd_width == 8 ? 8 : 6;

/// Below this many multiplications, waking threads costs more than it saves.
constexpr long long min_threaded_work = 200'000;

}  // namespace

PanelMatrix::PanelMatrix(std::span<const double> entries, int size)
    : size_(size), panels_((size + panel_rows - 1) / panel_rows * size * panel_registers) {
  for (int column = 0; column < size; ++column) {
    for (int row = 0; row < size; ++row) {
      const int first = (row / panel_rows * size + column) * panel_registers;
      panels_[first + row % panel_rows / simd_width][row % simd_width] =
          entries[column * size + row];
    }
  }
}

template <int Count>
void PanelMatrix::multiply_group(int used, const double* vectors, double* products) const {
  for (int row = 0; row < used; row += panel_rows) {
    const SimdDouble* panel = &panels_[row / panel_rows * size_ * panel_registers];
    std::array<std::array<SimdDouble, panel_registers>, Count> sums{};
    for (int column = 0; column < used; ++column, panel += panel_registers) {
      for (int v = 0; v < Count; ++v) {
        const double factor = vectors[v * size_ + column];
        for (int r = 0; r < panel_registers; ++r) sums[v][r] += factor * panel[r];
      }
    }
    for (int v = 0; v < Count; ++v) {
      std::array<double, panel_rows> last{};
      const bool whole = row + panel_rows <= used;
      double* product = products + v * size_ + row;
      for (int r = 0; r < panel_registers; ++r) {
        store_lanes((whole ? product : last.data()) + r * simd_width, sums[v][r]);
      }
      if (!whole) std::copy_n(last.begin(), used - row, product);
    }
  }
}

void PanelMatrix::multiply(int used, std::span<const double> vectors,
                           std::span<double> products) const {
  const auto count = std::ssize(vectors) / size_;
  const auto groups = count / group_size;
  for_each_index(groups, min_threaded_work / (group_size * used * used) + 2, [&](int group) {
    const std::size_t first = std::size_t{group_size} * group * size_;
    multiply_group<group_size>(used, &vectors[first], &products[first]);
  });
  auto v = groups * group_size;
  for (; v + 4 <= count; v += 4) multiply_group<4>(used, &vectors[v * size_], &products[v * size_]);
  for (; v < count; ++v) multiply_group<1>(used, &vectors[v * size_], &products[v * size_]);
}

}  // namespace cairn
