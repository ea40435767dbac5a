#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "core/vec3.hpp"

namespace cairn {

/// The factors L Lᵀ of a sparse symmetric matrix on x, y and z of each node, less the rows and
/// columns of the unknowns that are held. Different threads may use different objects.
class Cholesky {
 public:
  virtual ~Cholesky() = default;

  /// Factorises the matrix that has these values in the pattern. Returns false if it is not
  /// positive definite, and solve() must then wait for one that is.
  [[nodiscard]] virtual bool factorise(std::span<const double> values) = 0;

  /// x = A⁻¹ rhs, and zero where held, for one or more vectors stored one after the other. The two
  /// may be the same array.
  virtual void solve(std::span<const Vec3> rhs, std::span<Vec3> x) const = 0;

  /// About how many entries L has, which is what a solve costs.
  [[nodiscard]] virtual std::size_t entries() const = 0;
};

/// Does the symbolic work for a pattern in compressed rows, with both triangles. `held` is empty or
/// flags each unknown. The places of the `nodes` guide the order. No argument need outlive the
/// call.
[[nodiscard]] std::unique_ptr<Cholesky> make_cholesky(std::span<const std::size_t> row_starts,
                                                      std::span<const int> columns,
                                                      std::span<const char> held,
                                                      std::span<const Vec3> nodes);

}  // namespace cairn
