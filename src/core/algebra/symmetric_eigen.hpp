#pragma once

#include <cmath>

#include "core/mat3.hpp"

namespace cairn {

/// A symmetric matrix as Σ values[a] · vectors[a] vectors[a]ᵀ, with orthonormal vectors.
struct SymmetricEigen {
  Vec3 values;
  Mat3 vectors = Mat3::identity();

  /// By Jacobi's rotations, which stay accurate where values are equal.
  explicit SymmetricEigen(Mat3 matrix) {
    constexpr int max_rotations = 30;
    const double negligible = 1e-15 * frobenius_norm(matrix);
    for (int turn = 0, idle = 0; turn < max_rotations && idle < 3; ++turn) {
      const int i = turn % 3;
      const int j = (turn + 1) % 3;
      const int k = (turn + 2) % 3;
      idle = std::abs(matrix[i][j]) <= negligible ? idle + 1 : 0;
      if (idle > 0) continue;
      const double cotangent = (matrix[j][j] - matrix[i][i]) / (2 * matrix[i][j]);  // of 2 φ
      const double tangent = std::copysign(1.0, cotangent) /
                             (std::abs(cotangent) + std::sqrt(1 + cotangent * cotangent));
      const double cosine = 1 / std::sqrt(1 + tangent * tangent);
      matrix[i][i] -= tangent * matrix[i][j];
      matrix[j][j] += tangent * matrix[i][j];
      matrix[i][j] = matrix[j][i] = 0;
      const double with_i = cosine * (matrix[i][k] - tangent * matrix[j][k]);
      matrix[j][k] = matrix[k][j] = cosine * (matrix[j][k] + tangent * matrix[i][k]);
      matrix[i][k] = matrix[k][i] = with_i;
      const Vec3 turned = cosine * (vectors[i] - tangent * vectors[j]);
      vectors[j] = cosine * (vectors[j] + tangent * vectors[i]);
      vectors[i] = turned;
    }
    values = {matrix[0][0], matrix[1][1], matrix[2][2]};
  }
};

}  // namespace cairn
