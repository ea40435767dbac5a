#pragma once

#include <memory>
#include <optional>
#include <span>

#include "solver/iterate.hpp"
#include "solver/settings.hpp"

namespace cairn {

/// Solves one contact problem after another with the chosen method. It keeps its memory from one to
/// the next, but nothing that could change a result.
class ContactSolver {
 public:
  ContactSolver(const SolverSettings& settings, const Communicator& ranks, SolveGoal goal = {});
  ~ContactSolver();
  ContactSolver(const ContactSolver&) = delete;
  ContactSolver& operator=(const ContactSolver&) = delete;

  /// Starts from `impulses`, and leaves the best iterate there, converged or not. A frictionless
  /// method must be given no friction. Collective.
  SolveReport solve(const ContactProblem& problem, std::span<Vec3> impulses) {
    return solve(problem, impulses, std::nullopt);
  }

  /// The same, but it starts from `forecast` if that is the better of the two. The report's form
  /// and the penalty law have no use for a forecast.
  SolveReport solve(const ContactProblem& problem, std::span<Vec3> impulses,
                    std::optional<std::span<const Vec3>> forecast);

  /// For the next solves.
  [[nodiscard]] SolveGoal& goal() { return goal_; }
  [[nodiscard]] SolverSettings& settings() { return settings_; }

  /// U = W R + B for the last solve's impulses.
  [[nodiscard]] std::span<const Vec3> velocities() const { return best_.velocities; }

 private:
  struct Methods;

  SolveReport solve_unshifted(const ContactProblem& problem, std::span<Vec3> impulses,
                              std::optional<std::span<const Vec3>> forecast);
  void start(SolveContext& context, std::optional<std::span<const Vec3>> forecast);
  // These improve the best iterate:
  void iterate_pqn(SolveContext& context);
  /// By any other method, which may overwrite `spare`.
  void iterate_reference(SolveContext& context, std::span<Vec3> spare);
  void fall_back(SolveContext& context);

  SolverSettings settings_;
  SolveGoal goal_;
  Merit merit_;
  std::unique_ptr<Methods> methods_;
  Iterate best_;
  Iterate rival_;
};

}  // namespace cairn
