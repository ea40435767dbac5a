#pragma once

#include <span>
#include <vector>

#include "core/simd/simd.hpp"

namespace cairn {

/// A square matrix that is multiplied by many vectors, many times over.
///
/// A general matrix product repacks its operands at each call. This one is packed once, into
/// panels of rows that fill vector registers.
class PanelMatrix {
 public:
  /// `entries` are stored one column after the other.
  PanelMatrix(std::span<const double> entries, int size);

  /// Multiplies the leading `used` × `used` block by the first `used` entries of each vector, and
  /// leaves the rest of each product as it was. The vectors have the matrix's full size.
  void multiply(int used, std::span<const double> vectors, std::span<double> products) const;

 private:
  template <int Count>
  void multiply_group(int used, const double* vectors, double* products) const;

  int size_;
  std::vector<SimdDouble> panels_;
};

}  // namespace cairn
