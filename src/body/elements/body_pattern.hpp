#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "mesh/mesh.hpp"

namespace cairn {

/// Where a body's matrix has entries, in compressed rows with rising columns. Row 3 n + a is for
/// the axis a of the node n.
struct BodyPattern {
  std::vector<std::size_t> row_starts{};  ///< and the end of the last row
  std::vector<int> columns{};
  bool couples_axes = true;  ///< whether the blocks are full

  /// A full 3 × 3 block for every two nodes of one element, as in K.
  static BodyPattern full_blocks(const Mesh& mesh);
  /// Only the diagonals of those blocks, as in M.
  static BodyPattern diagonal_blocks(const Mesh& mesh);

  /// product = A vector, for the matrix that has these values.
  void multiply(std::span<const double> values, std::span<const Vec3> vector,
                std::span<Vec3> product) const;

  /// For nodes i and j of an element, entry i · size + j of `offsets` is how far their block is
  /// from the start of each of i's rows.
  void find_blocks(const Element& element, std::span<int> offsets) const;
};

}  // namespace cairn
