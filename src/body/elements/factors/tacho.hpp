#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace cairn {

/// Trilinos's supernodal Cholesky solver, Tacho. It eliminates the unknowns in the order given, as
/// Debian builds it without METIS. Calls from different threads take turns.
///
/// Its source is C++17, as the Teuchos headers that Tacho needs are not valid C++20.
class TachoFactors {
 public:
  /// The pattern has both triangles, and the columns of a row ascend.
  TachoFactors(std::vector<std::size_t> row_starts, std::vector<int> columns);
  ~TachoFactors();

  /// The entries of the matrix, to fill in before factorise().
  [[nodiscard]] std::vector<double>& values();

  /// Returns false if the matrix is not positive definite.
  [[nodiscard]] bool factorise();

  /// x = A⁻¹ rhs, for vectors stored one after the other. It leaves `rhs` as it was.
  void solve(std::vector<double>& rhs, std::vector<double>& x) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cairn
