#pragma once

#include <vector>

#include "solver/iterate.hpp"
#include "solver/newton_step.hpp"

namespace cairn {

/// The projected quasi-Newton method, R ← proj_K(R − ΔR) with the regularised step ΔR of
/// NewtonStep. δ follows the progress, as in pseudo-transient continuation.
class Pqn {
 public:
  explicit Pqn(const Communicator& ranks);

  /// Iterates from `best`, and replaces it by each better iterate. Collective.
  void solve(SolveContext& context, Iterate& best, int most_iterations);

 private:
  /// Takes one step from the current iterate, and adapts the controls to how it went.
  void advance(SolveContext& context, bool project);

  /// The merit of the trial in the problem that the step linearised, where the velocities are
  /// U + δ (R − R_current) / ρ. It tells whether the linearisation held. The true merit does not:
  /// it stays level while the impulses travel along the null space of W, which takes a small δ.
  [[nodiscard]] double proximal_merit(const SolveContext& context);

  NewtonStep step_;
  NewtonStep::Controls controls_;
  Iterate current_;
  Iterate trial_;
  std::vector<Vec3> shifted_velocities_;
};

}  // namespace cairn
