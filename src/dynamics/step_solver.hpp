#pragma once

#include <span>
#include <utility>

#include "distribution/scene.hpp"
#include "dynamics/simulation.hpp"
#include "solver/contact_solver.hpp"

namespace cairn {

/// Solves each step's problem, and again where its solution shows that B must change.
class StepSolver {
 public:
  /// The scene must outlive this object.
  StepSolver(const SolverSettings& settings, Scene& scene)
      : scene_(scene), solver_(settings, scene.ranks) {}

  /// Sets the scene's impulses. Collective.
  SolveReport solve();
  /// U, for those.
  [[nodiscard]] std::span<const Vec3> velocities() const { return solver_.velocities(); }

  void watch(SolveWatcher watcher) { watcher_ = std::move(watcher); }

 private:
  SolveReport solve_and_watch(const ContactProblem& problem);
  /// Renews the joints' B for the present impulses. Returns whether to solve again. Collective.
  [[nodiscard]] bool relinearise_joints();

  Scene& scene_;
  ContactSolver solver_;
  SolveWatcher watcher_;
};

}  // namespace cairn
