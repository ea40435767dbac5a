#pragma once

#include <vector>

#include "solver/iterate.hpp"
#include "solver/newton/newton_step.hpp"
#include "solver/newton/path_following.hpp"
#include "solver/packed/predictor.hpp"

namespace cairn {

/// The projected quasi-Newton method, R ← proj_K(R − ΔR) with the regularised step ΔR of
/// NewtonStep. δ follows the progress, as in pseudo-transient continuation.
///
/// Each step is one of Newton's method on a proximal problem, whose velocities are
/// U + δ (R − centre) / ρ. At first the centre is always the last iterate, which is quick. If that
/// has not converged soon, the centre is held until its problem is nearly solved. The impulses can
/// then travel far along the null space of W, through many changes of state, without losing ground.
///
/// On one rank it turns to PathFollowing where factorisations cost less than GMRES has, or would.
class Pqn {
 public:
  explicit Pqn(const Communicator& ranks);

  /// Iterates from `best`, and replaces it by each better iterate. Collective.
  void solve(SolveContext& context, Iterate& best);

 private:
  /// For a W whose entries are at hand. It is the whole solve, unless that is large or goes badly.
  void solve_assembled(SolveContext& context, Iterate& best);
  /// Lets the Predictor bring `best` to about `share` times the tolerance. Returns whether it is
  /// near, as the start may have been.
  bool predict(PackedDelassus& packed, double share, SolveContext& context, Iterate& best);
  /// For a problem with joints: the whole solve, if its factors are cheap and it goes well.
  void try_factors(SolveContext& context, Iterate& best);
  /// Whether GMRES has by now cost as much as a solve by factorisations would.
  [[nodiscard]] bool should_factorise(const SolveContext& context);
  void follow_path(SolveContext& context, Iterate& best);

  void projected_newton(SolveContext& context, Iterate& best, bool is_predicted);
  void proximal_newton(SolveContext& context, Iterate& best);
  /// Moves the current iterate by one step from proximal_, which then follows it. False if the step
  /// is not finite.
  bool step_towards_proximal(SolveContext& context, bool careful);
  void break_cycle(SolveContext& context, Iterate& best);

  /// Sets the trial's impulses by one step from the current iterate, whose velocities and merit in
  /// the proximal problem are those of `proximal`. `smoothing` is ω over the typical residual.
  void step(SolveContext& context, const Iterate& proximal, double smoothing);

  /// Halves the step to the trial a few times, while its proximal merit is above `highest`.
  void shorten_step(const SolveContext& context, double highest);

  /// Sets proximal_ to `iterate` as the proximal problem has it, and returns its merit there.
  /// That merit tells whether a linearisation held. The true merit does not: it stays level along
  /// the null space of W.
  double make_proximal(const SolveContext& context, const Iterate& iterate,
                       std::span<const Vec3> centre);

  void scale_delta(double factor);

  Predictor predictor_;
  NewtonStep step_;
  PathFollowing path_{step_};
  double factorisation_cost_ = 0;  ///< in products; zero until it is known
  long long next_look_ = 0;        ///< the count of products at which to weigh it again
  int path_patience_ = 0;
  NewtonStep::Controls controls_;
  Iterate current_;
  Iterate trial_;
  Iterate proximal_;
  Iterate closest_;  ///< of the iterates that were not projected
  std::vector<Vec3> centre_;
};

}  // namespace cairn
