#pragma once

#include <optional>
#include <span>

#include "solver/iterate.hpp"
#include "solver/pqn.hpp"
#include "solver/report_pqn.hpp"
#include "solver/settings.hpp"

namespace cairn {

/// Solves one contact problem after another with the chosen method, keeping its memory.
class ContactSolver {
 public:
  ContactSolver(const SolverSettings& settings, const Communicator& ranks)
      : settings_(settings), pqn_(ranks), report_pqn_(ranks) {}

  /// Starts from `impulses`, and leaves the best iterate there, converged or not. Collective.
  SolveReport solve(const ContactProblem& problem, std::span<Vec3> impulses) {
    return solve(problem, impulses, std::nullopt);
  }

  /// The same, but it starts from `forecast` if that is the better of the two. The report's form
  /// has no use for a forecast.
  SolveReport solve(const ContactProblem& problem, std::span<Vec3> impulses,
                    std::optional<std::span<const Vec3>> forecast);

  /// U = W R + B for the last solve's impulses.
  [[nodiscard]] std::span<const Vec3> velocities() const { return best_.velocities; }

 private:
  /// Improves the best iterate by the chosen method, and by Gauss–Seidel if PQN fails.
  void iterate(SolveContext& context);

  SolverSettings settings_;
  Merit merit_;
  Pqn pqn_;
  ReportPqn report_pqn_;
  Iterate best_;
  Iterate rival_;
};

}  // namespace cairn
