#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace cairn {

/// The lower triangular L with L Lᵀ = `matrix`, whose entries are matrix[i][j]. Where round-off
/// leaves no positive pivot, the column is zero.
template <std::size_t Size, class Matrix>
std::array<std::array<double, Size>, Size> cholesky_root(const Matrix& matrix) {
  constexpr int size = Size;
  std::array<std::array<double, Size>, Size> lower{};
#pragma GCC unroll 6
  for (int j = 0; j < size; ++j) {
#pragma GCC unroll 6
    for (int i = j; i < size; ++i) {
      lower[i][j] = matrix[i][j];
      for (int k = 0; k < j; ++k) lower[i][j] -= lower[i][k] * lower[j][k];
    }
    const double scale = lower[j][j] > 0 ? 1 / std::sqrt(lower[j][j]) : 0;
    for (int i = j; i < size; ++i) lower[i][j] *= scale;
  }
  return lower;
}

}  // namespace cairn
