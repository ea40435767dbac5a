#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/mat3.hpp"

namespace cairn {

/// A dense symmetric matrix of 3×3 blocks that grows by a row and a column at a time. It keeps the
/// lower triangle, and a product reads that once.
class SymmetricBlocks {
 public:
  /// The count of blocks along a side.
  [[nodiscard]] int size() const { return static_cast<int>(diagonal_.size()); }

  /// Adds a row of size() + 1 blocks, and the column that mirrors it.
  void append(std::span<const Mat3> row);

  /// Drops all rows and columns but `kept`, which must ascend.
  void keep(std::span<const int> kept);

  [[nodiscard]] Mat3 operator()(int row, int column) const {
    if (row == column) return diagonal_[row];
    return row > column ? below(row, column) : transposed(below(column, row));
  }

  /// The length of a vector in multiply(): size(), padded to whole registers.
  [[nodiscard]] std::size_t vector_length() const;

  /// products += matrix · vectors, for vectors stored one after the other. They must be zero but
  /// at `used`, and the products are right only there.
  void multiply(std::span<const int> used, std::span<const Vec3> vectors,
                std::span<Vec3> products) const;

 private:
  [[nodiscard]] Mat3 below(int row, int column) const {
    const std::vector<double>& strip = strips_[row];
    const auto line = [&](int axis) {
      const double* entries = &strip[axis * strip.size() / 3 + 3 * column];
      return Vec3{entries[0], entries[1], entries[2]};
    };
    return {line(0), line(1), line(2)};
  }

  template <int Count>
  void multiply_strip(int row, const Vec3* vectors, Vec3* products) const;

  /// For each row of blocks, its three lines left of the diagonal, padded to whole registers.
  std::vector<std::vector<double>> strips_;
  std::vector<Mat3> diagonal_;
};

}  // namespace cairn
