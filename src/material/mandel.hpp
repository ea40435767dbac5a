#pragma once

#include <array>
#include <numbers>

#include "core/mat3.hpp"

// Mandel's form of a symmetric tensor is (xx, yy, zz, √2 xy, √2 yz, √2 xz), so that a : b is a dot
// product. A strain and a stress have a seventh entry, for the dilatation and the mean stress.

namespace cairn {

inline constexpr int mandel_size = 7;
inline constexpr int dilatation_entry = 6;

using MandelVector = std::array<double, mandel_size>;
using MandelMatrix = std::array<MandelVector, mandel_size>;

/// The row and the column of each of the first six entries.
inline constexpr std::array<std::array<int, 2>, 6> mandel_axes{
    {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {1, 2}, {0, 2}}};

/// What an entry is, over the sum of the tensor's two.
constexpr double mandel_weight(int entry) { return entry < 3 ? 0.5 : 1 / std::numbers::sqrt2; }

/// Of the tensor's symmetric part.
constexpr MandelVector mandel(const Mat3& tensor, double seventh = 0) {
  MandelVector vector{};
  for (int k = 0; k < 6; ++k) {
    const auto [i, j] = mandel_axes[k];
    vector[k] = mandel_weight(k) * (tensor[i][j] + tensor[j][i]);
  }
  vector[dilatation_entry] = seventh;
  return vector;
}

/// matrix += weight · a bᵀ
constexpr void add_outer(double weight, const MandelVector& a, const MandelVector& b,
                         MandelMatrix& matrix) {
  for (int i = 0; i < mandel_size; ++i) {
    for (int j = 0; j < mandel_size; ++j) matrix[i][j] += weight * a[i] * b[j];
  }
}

/// Adds `weight` times the matrix that takes a tensor X to a X aᵀ.
constexpr void add_congruence(double weight, const Mat3& a, MandelMatrix& matrix) {
  for (int row = 0; row < 6; ++row) {
    for (int column = 0; column < 6; ++column) {
      const auto [i, j] = mandel_axes[row];
      const auto [k, l] = mandel_axes[column];
      matrix[row][column] += 2 * weight * mandel_weight(row) * mandel_weight(column) *
                             (a[i][k] * a[j][l] + a[i][l] * a[j][k]);
    }
  }
}

constexpr Mat3 deviator(const Mat3& tensor) { return tensor - Mat3::diagonal(trace(tensor) / 3); }

}  // namespace cairn
