#pragma once

#include "solver/iterate.hpp"
#include "solver/newton/proximal_newton.hpp"
#include "solver/packed/predictor.hpp"

namespace cairn {

/// The default solver, which drives the Predictor's sweeps and ProximalNewton by one rule: it takes
/// the cheap means while they gain, and factorises once they have cost as much as that would, or
/// are seen to need as much.
class Pqn {
 public:
  Pqn(const Communicator& ranks, SolverSpace space)
      : space_(space),
        step_(ranks, tuning::longest_gmres),
        coupled_gmres_(ranks, tuning::longest_gmres) {}

  /// Iterates from `best`, and replaces it by each better iterate. Collective.
  void solve(SolveContext& context, Iterate& best);
  /// The same for a problem on split bodies, where `best` has only its impulses yet.
  void solve_split(SolveContext& context, Iterate& best);

 private:
  /// What the cheap means are expected to cost, before they have been tried.
  [[nodiscard]] double expected_effort(const ContactProblem& problem);
  /// Whether direct steps would cost less than the cheap means have, or than they still need.
  [[nodiscard]] bool factors_pay(SolveContext& context, double needed = 0);

  /// Sweeps until the merit is about `share` times the tolerance. Returns whether it is near that.
  bool sweep(PackedDelassus& packed, double share, SolveContext& context, Iterate& best);
  /// Plain sweeps for a stored W, while they gain faster than Newton's method could.
  void sweep_stored(SolveContext& context, Iterate& best);
  /// Sweeps and projected steps in turn, while they gain.
  void take_turns(PackedDelassus* packed, SolveContext& context, Iterate& best);
  /// Newton's method can cycle between the states of a few contacts, whatever δ is.
  void break_cycle(SolveContext& context, Iterate& best);

  SolverSpace space_;
  Predictor predictor_;
  NewtonStep step_;
  ProximalNewton newton_{step_};
  Gmres coupled_gmres_;
  Iterate trial_;
  double expected_ = 0;      ///< the most effort that the cheap means were seen to need
  double next_factors_ = 0;  ///< the effort before which factors are not tried again
};

}  // namespace cairn
