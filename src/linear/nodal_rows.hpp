#pragma once

#include <span>
#include <vector>

#include "core/mat3.hpp"
#include "linear/matrix_sum.hpp"

namespace cairn {

/// Products and sweeps of Gauss–Seidel on a distributed matrix with full 3×3 blocks, a node at a
/// time. They read Tpetra's own arrays, with a ninth of the indices and a register for each row of
/// a block. On a mesh's matrix a sweep is then five times as quick as Ifpack2's.
///
/// Vectors have the blocks that this rank owns. All of it is collective.
class NodalRows {
 public:
  /// The matrix must come from a MatrixSum.
  explicit NodalRows(Teuchos::RCP<const CrsMatrix> matrix);

  /// y = A x
  void multiply(std::span<const Vec3> x, std::span<Vec3> y) const;

  /// Takes in the values, before the first sweep and after any change.
  void invert_diagonal();
  /// A forward sweep from x = 0, and b − A x after it.
  void sweep_forward(std::span<const Vec3> b, std::span<Vec3> x, std::span<Vec3> residual) const;
  void sweep_backward(std::span<const Vec3> b, std::span<Vec3> x) const;

 private:
  /// The product of a node's blocks from `begin` to `end` with the columns' values. The next
  /// nodes lie the `way` of +1 or −1.
  [[nodiscard]] Vec3 sum_of(int node, int begin, int end, int way = 1) const;
  [[nodiscard]] int length_of(int node) const {
    return static_cast<int>(rows_.starts[3 * node + 1] - rows_.starts[3 * node]) / 3;
  }
  /// Gives the columns these values, and those of the other ranks.
  void take(std::span<const Vec3> x) const;

  Teuchos::RCP<const CrsMatrix> matrix_;
  SparseRows rows_;
  int nodes_;
  std::vector<int> diagonals_;  ///< the place of that block among each node's
  std::vector<Mat3> inverses_;
  std::vector<Vec3> additions_;        ///< to the diagonal, before it was inverted
  mutable std::vector<Vec3> columns_;  ///< and one more, for a register to overhang
};

}  // namespace cairn
