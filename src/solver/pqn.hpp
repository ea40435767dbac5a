#pragma once

#include "solver/iterate.hpp"
#include "solver/newton_step.hpp"

namespace cairn {

/// The projected quasi-Newton method: R ← proj_K(R − (∇C_ω + δ I)⁻¹ C_ω), with δ following the
/// progress, as in pseudo-transient continuation.
class Pqn {
 public:
  explicit Pqn(const Communicator& ranks);

  /// Iterates from `best`, and replaces it by each better iterate. Collective.
  void solve(SolveContext& context, Iterate& best, int most_iterations);

 private:
  NewtonStep step_;
  Iterate current_;
  Iterate trial_;
};

}  // namespace cairn
