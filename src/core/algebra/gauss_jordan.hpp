#pragma once

#include <array>
#include <cstddef>

namespace cairn {

/// Inverts the first `size` rows and columns of a symmetric matrix in place, by Gauss and Jordan's
/// method. The rest of those rows must be zero.
///
/// A positive definite matrix needs no pivoting. For any other the result is false, and the matrix
/// is then of no use.
template <std::size_t Size>
constexpr bool invert_definite(std::array<std::array<double, Size>, Size>& matrix,
                               std::size_t size = Size) {
  bool definite = true;
  for (std::size_t k = 0; k < size; ++k) {
    definite = definite && matrix[k][k] > 0;
    const double scale = 1 / matrix[k][k];
    matrix[k][k] = 1;
    for (double& entry : matrix[k]) entry *= scale;
    for (std::size_t i = 0; i < size; ++i) {
      if (i == k) continue;
      const double factor = matrix[i][k];
      matrix[i][k] = 0;
      for (std::size_t j = 0; j < Size; ++j) matrix[i][j] -= factor * matrix[k][j];
    }
  }
  return definite;
}

}  // namespace cairn
