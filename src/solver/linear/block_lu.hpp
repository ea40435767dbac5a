#pragma once

#include <span>
#include <vector>

#include "linear/block_matrix.hpp"
#include "solver/linear/padded_block.hpp"

namespace cairn {

/// In a matrix, and in each triangle of its factors. They then take 560 MB in all.
inline constexpr std::size_t max_factor_blocks = 2'000'000;

/// The LU factors of a matrix of 3×3 blocks, on one rank.
///
/// It eliminates whole blocks, in an order of approximate minimum degree, and pivots only inside
/// their blocks. So the pattern is analysed once for many factorisations. It is a preconditioner:
/// GMRES makes up for what a small pivot loses.
class BlockLu {
 public:
  /// A_αβ = left_α W_αβ diag(right_β), plus added_α where α = β. `right` may be empty, for ones.
  struct Terms {
    std::span<const Mat3> left;
    std::span<const Vec3> right;
    std::span<const Mat3> added;
  };

  /// Orders the rows, and finds the pattern of the factors. False if they would be too large. The
  /// matrix must last while they are in use.
  [[nodiscard]] bool analyse(const BlockMatrix& matrix);

  /// The products of two blocks that a factorisation takes.
  [[nodiscard]] double updates() const { return updates_; }

  /// For the analysed matrix as W.
  void factorise(const Terms& terms);
  /// For other blocks in its pattern.
  void factorise(std::span<const PaddedBlock> blocks);

  /// Returns A⁻¹ rhs, in memory that the next call reuses.
  [[nodiscard]] std::span<const Vec3> solve(std::span<const Vec3> rhs);

 private:
  /// The blocks of one triangle, in compressed rows.
  struct Triangle {
    std::vector<int> starts;
    std::vector<int> columns;
    std::vector<PaddedBlock> blocks;
  };

  [[nodiscard]] bool find_fill();
  /// load(row) adds a row of the matrix to row_.
  template <class Load>
  void eliminate(const Load& load);
  void eliminate_row(int row);

  const BlockMatrix* matrix_ = nullptr;
  std::vector<int> order_;   ///< the row that is eliminated at each place
  std::vector<int> places_;  ///< its inverse
  double updates_ = 0;

  // A = (L + D) (I + U)
  Triangle lower_;
  Triangle upper_;
  std::vector<PaddedBlock> inverse_pivots_;
  std::vector<PaddedBlock> row_;  ///< the one being eliminated, with all its columns
  std::vector<PaddedVector> work_;
  std::vector<Vec3> solution_;
};

}  // namespace cairn
