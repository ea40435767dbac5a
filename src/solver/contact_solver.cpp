#include "solver/contact_solver.hpp"

#include <algorithm>
#include <cmath>

#include "solver/gauss_seidel.hpp"

namespace cairn {

SolveReport ContactSolver::solve(const ContactProblem& problem, std::span<Vec3> impulses,
                                 std::optional<std::span<const Vec3>> forecast) {
  const PqnForm form = settings_.pqn.form;
  merit_.reset(problem, form);
  if (merit_.all_open()) {
    std::ranges::fill(impulses, Vec3{});
    best_.velocities.assign(problem.free_velocity.begin(), problem.free_velocity.end());
    return {};
  }

  SolveContext context{problem, merit_, settings_.tolerance, form};
  best_.impulses.assign(impulses.begin(), impulses.end());
  context.project_and_evaluate(best_);
  if (form == PqnForm::adaptive && forecast && !context.is_done(best_)) {
    rival_.impulses.assign(forecast->begin(), forecast->end());
    context.project_and_evaluate(rival_);
    if (rival_.merit < best_.merit) std::swap(best_, rival_);
  }
  context.first_merit = best_.merit;

  if (std::isfinite(best_.merit)) iterate(context);

  std::ranges::copy(best_.impulses, impulses.begin());
  context.report.merit = best_.merit;
  context.report.converged = best_.merit <= settings_.tolerance;
  return context.report;
}

void ContactSolver::iterate(SolveContext& context) {
  const int most_iterations = settings_.maximum_iterations;
  if (settings_.method == SolverMethod::pqn) {
    if (context.form == PqnForm::report) {
      if (report_pqn_.solve(context, best_, settings_.pqn, most_iterations)) return;
    } else {
      pqn_.solve(context, best_, most_iterations);
      if (best_.merit <= settings_.tolerance) return;
    }
    context.report.fell_back = true;
  }
  gauss_seidel(context, best_, most_iterations);
}

}  // namespace cairn
