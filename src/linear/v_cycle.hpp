#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/vec3.hpp"
#include "linear/aggregation.hpp"

namespace cairn {

/// One pass of multigrid, as a preconditioner. Gauss–Seidel smooths each level on the way
/// down and on the way up: that of NodalRows on the first, and Ifpack2's below. Amesos2 solves the
/// last. All of it is collective.
class VCycle {
 public:
  explicit VCycle(const std::vector<GridLevel>& levels);
  ~VCycle();
  VCycle(const VCycle&) = delete;
  VCycle& operator=(const VCycle&) = delete;

  /// Takes in the matrices' values, before the first apply() and after any change. Returns false
  /// if the last is singular.
  [[nodiscard]] bool compute();

  /// x ≈ A⁻¹ b, for the blocks that this rank owns.
  void apply(std::span<const Vec3> b, std::span<Vec3> x) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace cairn
