#pragma once

#include <array>

#include "core/mat3.hpp"

namespace cairn {

/// Three numbers and a zero, which fill a vector register.
using PaddedVector = double __attribute__((vector_size(4 * sizeof(double))));

inline PaddedVector padded(const Vec3& v) { return PaddedVector{v[0], v[1], v[2], 0}; }
inline Vec3 unpadded(const PaddedVector& v) { return {v[0], v[1], v[2]}; }

/// A 3×3 matrix with a register for each column.
struct PaddedBlock {
  std::array<PaddedVector, 3> columns{};

  [[nodiscard]] static PaddedBlock of(const Mat3& m) {
    PaddedBlock block;
    for (int j = 0; j < 3; ++j) block.columns[j] = PaddedVector{m[0][j], m[1][j], m[2][j], 0};
    return block;
  }
  [[nodiscard]] Mat3 plain() const {
    const auto& [a, b, c] = columns;
    return {{a[0], b[0], c[0]}, {a[1], b[1], c[1]}, {a[2], b[2], c[2]}};
  }

  [[nodiscard]] PaddedVector operator*(const PaddedVector& x) const {
    return x[0] * columns[0] + x[1] * columns[1] + x[2] * columns[2];
  }
  [[nodiscard]] PaddedBlock operator*(const PaddedBlock& b) const {
    return {{*this * b.columns[0], *this * b.columns[1], *this * b.columns[2]}};
  }
  PaddedBlock& operator+=(const PaddedBlock& b) {
    for (int j = 0; j < 3; ++j) columns[j] += b.columns[j];
    return *this;
  }
};

}  // namespace cairn
