#pragma once

#include <span>
#include <utility>

#include "distribution/scene.hpp"
#include "dynamics/simulation.hpp"
#include "solver/contact_solver.hpp"

namespace cairn {

/// Poses each step's contacts in the way that the chosen method needs, and solves them.
class StepSolver {
 public:
  /// The scene must outlive this object.
  StepSolver(const SolverSettings& settings, Scene& scene);

  /// Follows Constraints::update. Collective.
  [[nodiscard]] ContactProblem problem();

  /// Leaves the impulses in the scene's constraints. Steps count from 1. Collective.
  SolveReport solve(const ContactProblem& problem, long long step);
  /// Lets the constraints keep what follows from them. Collective.
  void accept();

  [[nodiscard]] std::span<const Vec3> velocities() const { return solver_.velocities(); }

  /// Whether overlap is what carries the loads, and so must not be removed.
  [[nodiscard]] bool needs_overlap() const { return settings_.method == SolverMethod::penalty; }

  void watch(SolveWatcher watcher) { watcher_ = std::move(watcher); }

 private:
  SolveReport solve_and_watch(const ContactProblem& problem, long long step);

  SolverSettings settings_;
  Scene& scene_;
  ContactSolver solver_;
  SolveWatcher watcher_;
};

}  // namespace cairn
