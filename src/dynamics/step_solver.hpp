#pragma once

#include <algorithm>
#include <optional>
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
  StepSolver(const SolverSettings& settings, Scene& scene);

  /// Sets the scene's impulses. Collective.
  SolveReport solve();
  /// U, for those.
  [[nodiscard]] std::span<const Vec3> velocities() const { return latest_->velocities(); }

  /// For the next static solves. They count as converged at the model's tolerance all the same.
  void aim_at(double merit) { static_solver_.settings().tolerance = std::min(merit, tolerance_); }

  /// See SolveGoal.
  void interrupt_when(std::function<bool()> is_interrupted) {
    if (rescuer_) rescuer_->goal().is_interrupted = is_interrupted;
    static_solver_.goal().is_interrupted = is_interrupted;
    solver_.goal().is_interrupted = std::move(is_interrupted);
  }
  void watch(SolveWatcher watcher) { watcher_ = std::move(watcher); }

 private:
  SolveReport solve_static();
  /// With at most that effort in all.
  SolveReport solve_within(double effort);
  SolveReport solve_once(const ContactProblem& problem,
                         std::optional<std::span<const Vec3>> forecast);
  SolveReport solve_and_watch(const ContactProblem& problem);
  /// Renews the joints' B for the present impulses. Returns whether to solve again. Collective.
  [[nodiscard]] bool relinearise_joints();

  Scene& scene_;
  ContactSolver solver_;
  std::optional<ContactSolver> rescuer_;  ///< the default, for what a gradient method leaves
  ContactSolver static_solver_;
  double tolerance_;
  const ContactSolver* latest_ = &solver_;
  bool bounds_work_;
  SolveWatcher watcher_;
};

}  // namespace cairn
