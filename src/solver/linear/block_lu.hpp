#pragma once

#include <array>
#include <span>
#include <vector>

#include "solver/contact_problem.hpp"

namespace cairn {

/// In W, and in each triangle of its factors. They then take 560 MB in all.
inline constexpr std::size_t max_factor_blocks = 2'000'000;

/// The LU factors of a matrix with the pattern of this rank's part of W. It does not communicate.
///
/// It eliminates whole contacts, in an order of approximate minimum degree, and pivots only inside
/// their blocks. So the pattern is analysed once for many factorisations. It is a preconditioner:
/// GMRES makes up for what a small pivot loses.
class BlockLu {
 public:
  /// A_αβ = left_α W_αβ diag(right_β), plus added_α where α = β.
  struct Terms {
    std::span<const Mat3> left;
    std::span<const Vec3> right;
    std::span<const Mat3> added;
  };

  /// Orders the contacts, and finds the pattern of the factors. False if W or the factors would be
  /// too large. W must last while they are in use.
  [[nodiscard]] bool analyse(const Delassus& delassus);

  /// The work of a factorisation over that of an iteration of GMRES, from counts of operations.
  [[nodiscard]] double cost_in_products() const { return cost_; }

  void factorise(const Terms& terms);

  /// Returns A⁻¹ rhs, in memory that the next call reuses.
  [[nodiscard]] std::span<const Vec3> solve(std::span<const Vec3> rhs);

 private:
  /// Three numbers and a zero, which fill a vector register.
  using Padded = double __attribute__((vector_size(4 * sizeof(double))));
  /// By columns.
  struct Block {
    std::array<Padded, 3> columns{};

    [[nodiscard]] Padded operator*(const Padded& x) const {
      return x[0] * columns[0] + x[1] * columns[1] + x[2] * columns[2];
    }
  };

  /// The blocks of one triangle, in compressed rows.
  struct Triangle {
    std::vector<int> starts;
    std::vector<int> columns;
    std::vector<Block> blocks;
  };

  [[nodiscard]] bool find_fill();
  void load_row(int row, const Terms& terms);
  void eliminate_row(int row);

  const BlockMatrix* matrix_ = nullptr;
  std::vector<int> order_;   ///< the contact that is eliminated at each place
  std::vector<int> places_;  ///< its inverse
  double cost_ = 0;

  // A = (L + D) (I + U)
  Triangle lower_;
  Triangle upper_;
  std::vector<Block> inverse_pivots_;
  std::vector<Block> row_;  ///< the one being eliminated, with all its columns
  std::vector<Padded> work_;
  std::vector<Vec3> solution_;
};

}  // namespace cairn
