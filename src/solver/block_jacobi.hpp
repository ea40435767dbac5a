#pragma once

#include <memory>
#include <span>

#include "core/mat3.hpp"

namespace cairn {

/// Ifpack2's relaxation on a matrix of 3×3 diagonal blocks. It does not communicate.
///
/// Building the matrix costs far more than filling it, so it is kept while the count of blocks
/// changes a little, padded with identities.
class BlockJacobi {
 public:
  BlockJacobi();
  ~BlockJacobi();
  BlockJacobi(const BlockJacobi&) = delete;
  BlockJacobi& operator=(const BlockJacobi&) = delete;

  /// Returns false if a block is singular.
  [[nodiscard]] bool compute(std::span<const Mat3> blocks);

  /// solution = blocks⁻¹ rhs
  void apply(std::span<const Vec3> rhs, std::span<Vec3> solution) const;

 private:
  struct Workspace;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace cairn
