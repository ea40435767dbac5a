#pragma once

#include <functional>
#include <vector>

#include "solver/iterate.hpp"
#include "solver/newton/newton_step.hpp"

namespace cairn {

/// Newton's method on proximal problems, whose velocities are U + δ (R − centre) / ρ. Each function
/// iterates from `best`, replaces that by each better iterate, and is collective.
class ProximalNewton {
 public:
  /// `step` must outlive this object, and have begun each solve.
  explicit ProximalNewton(NewtonStep& step) : step_(step) {}

  /// A few steps of R ← proj_K(R − ΔR), each with the last iterate as its centre. δ follows their
  /// progress, as in pseudo-transient continuation. That is quickest while it works, but projecting
  /// changes the net impulse on a body, which on one with many contacts undoes the step.
  void take_projected_steps(SolveContext& context, Iterate& best, bool is_near);

  /// Follows the roots of the smoothed residual as ω and δ fall, much as an interior-point method
  /// follows its central path. Each stage holds ω, δ and the centre. Once it is nearly solved, ω
  /// and δ fall and the centre moves to the iterate. If it stalls, they rise. Only iterates that
  /// pass the tolerance are projected, so the impulses can travel far along the null space of W.
  ///
  /// It gives up after `patience` iterations in which the error does not halve, or when
  /// `gives_way()` after a stage.
  void follow_path(SolveContext& context, Iterate& best, bool is_direct, int patience,
                   const std::function<bool()>& gives_way);

 private:
  /// Sets the trial's impulses by one step from `from`.
  void take_step(SolveContext& context, const Iterate& from);
  /// Iterates until the stage ends, or the solve does. False if it stalls.
  bool solve_stage(SolveContext& context, Iterate& best);
  /// Sets proximal_ to `iterate` as the proximal problem has it, but for its merit.
  void make_proximal(const Merit& merit, const Iterate& iterate, std::span<const Vec3> centre);
  /// The same for centre_. Returns the root mean square of C_ω there, over the typical velocity.
  double smoothed_residual(const SolveContext& context, const Iterate& iterate);
  /// Replaces `best` by the projection of `iterate` on the cones, if that is better.
  void offer_projection(SolveContext& context, const Iterate& iterate, Iterate& best);

  NewtonStep& step_;
  NewtonStep::Controls controls_;
  double omega_ = 0;  ///< of the path, over the typical velocity
  Iterate current_;
  Iterate trial_;
  Iterate proximal_;
  Iterate closest_;  ///< of the path's iterates
  std::vector<Vec3> centre_;
  std::vector<Vec3> residual_;
};

}  // namespace cairn
