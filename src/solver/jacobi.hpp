#pragma once

#include <memory>
#include <span>

#include "core/vec3.hpp"

namespace cairn {

/// Ifpack2's Jacobi relaxation, on the diagonal of a matrix. It does not communicate.
///
/// Building Tpetra's matrix costs far more than filling it, so it is kept, padded with ones, while
/// the count of contacts changes a little.
class Jacobi {
 public:
  Jacobi();
  ~Jacobi();
  Jacobi(const Jacobi&) = delete;
  Jacobi& operator=(const Jacobi&) = delete;

  /// Three entries for each contact, none of them zero.
  void compute(std::span<const Vec3> diagonal);

  /// Returns rhs divided by the diagonal, in memory that the next call reuses.
  [[nodiscard]] std::span<const Vec3> apply(std::span<const Vec3> rhs) const;

 private:
  struct Workspace;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace cairn
