#include "solver/contact_solver.hpp"

#include <algorithm>
#include <cmath>

#include "solver/gauss_seidel.hpp"

namespace cairn {

SolveReport ContactSolver::solve(const ContactProblem& problem, std::span<Vec3> impulses,
                                 std::optional<std::span<const Vec3>> forecast) {
  merit_.reset(problem);
  if (merit_.all_open()) {
    std::ranges::fill(impulses, Vec3{});
    best_.velocities.assign(problem.free_velocity.begin(), problem.free_velocity.end());
    return {};
  }

  SolveContext context{problem, merit_, settings_.tolerance};
  best_.impulses.assign(impulses.begin(), impulses.end());
  context.project_and_evaluate(best_);
  if (forecast && !context.is_done(best_)) {
    rival_.impulses.assign(forecast->begin(), forecast->end());
    context.project_and_evaluate(rival_);
    if (rival_.merit < best_.merit) std::swap(best_, rival_);
  }
  context.first_merit = best_.merit;

  if (std::isfinite(best_.merit)) {
    const bool newton = settings_.method == SolverMethod::pqn;
    if (newton) pqn_.solve(context, best_, settings_.maximum_iterations);
    const bool failed = newton && best_.merit > settings_.tolerance;
    if (failed) context.report.fell_back = true;
    if (failed || !newton) gauss_seidel(context, best_, settings_.maximum_iterations);
  }

  std::ranges::copy(best_.impulses, impulses.begin());
  context.report.merit = best_.merit;
  context.report.converged = best_.merit <= settings_.tolerance;
  return context.report;
}

}  // namespace cairn
