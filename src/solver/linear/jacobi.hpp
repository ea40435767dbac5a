#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "core/chunks.hpp"
#include "core/mat3.hpp"

namespace cairn {

/// The inverse, or the identity if the determinant is under that share of its bound by the rows.
[[nodiscard]] inline Mat3 inverse_or_identity(const Mat3& block, double min_share) {
  const double volume = determinant(block);
  const double bound = squared_norm(block[0]) * squared_norm(block[1]) * squared_norm(block[2]);
  return volume * volume > min_share * min_share * bound ? inverse(block) : Mat3::identity();
}

/// The preconditioner that divides by the diagonal of a matrix, or by its 3×3 diagonal blocks.
class Jacobi {
 public:
  /// Three entries for each contact, none of them zero.
  void compute(std::span<const Vec3> diagonal) {
    blocks_.clear();
    entries_.resize(diagonal.size());
    for_each_index(std::ssize(diagonal), min_chunk_doubles, [&](int c) {
      entries_[c] = {1 / diagonal[c][0], 1 / diagonal[c][1], 1 / diagonal[c][2]};
    });
  }

  /// A block for each contact. The identity stands in for one that is singular or not finite.
  void compute(std::span<const Mat3> blocks) {
    blocks_.clear();
    for (const Mat3& block : blocks) blocks_.push_back(inverse_or_identity(block, 1e-15));
  }

  /// The result is in memory that the next call reuses.
  [[nodiscard]] std::span<const Vec3> apply(std::span<const Vec3> rhs) {
    solution_.resize(rhs.size());
    for (std::size_t c = 0; c < blocks_.size(); ++c) solution_[c] = blocks_[c] * rhs[c];
    if (!blocks_.empty()) return solution_;
    const auto factors = flat_view(entries_);
    const auto given = flat_view(rhs);
    const auto found = flat(solution_);
    for_each_chunk(std::ssize(given), min_chunk_doubles, [=](int begin, int end) {
      for (int i = begin; i < end; ++i) found[i] = factors[i] * given[i];
    });
    return solution_;
  }

 private:
  // The inverses:
  std::vector<Vec3> entries_;
  std::vector<Mat3> blocks_;
  std::vector<Vec3> solution_;
};

}  // namespace cairn
