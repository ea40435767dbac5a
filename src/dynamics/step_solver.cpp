#include "dynamics/step_solver.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

#include "constraint/impacts/dissipation.hpp"
#include "dynamics/work_budget.hpp"
#include "solver/probing.hpp"

namespace cairn {
namespace {

/// The free motion of a static step is far longer than any elastic one, so its solve aims far below
/// the usual tolerance. It is PQN's whatever the method, as no other gets there.
SolverSettings static_settings(const SolverSettings& settings) {
  const SolverSettings counted = settings.method == SolverMethod::pqn ? settings : SolverSettings{};
  return {.maximum_iterations = counted.maximum_iterations,
          .model = settings.model,
          .space = settings.space};
}

}  // namespace

StepSolver::StepSolver(const SolverSettings& settings, Scene& scene)
    : scene_(scene),
      solver_(settings, scene.ranks),
      static_solver_(static_settings(settings), scene.ranks,
                     {.sufficient_error = settings.tolerance}),
      tolerance_(settings.tolerance),
      bounds_work_(settings.bounds_work()) {
  // Their iterations grow with the root of W's condition, which stiff bodies take past any count.
  const bool descends =
      settings.method == SolverMethod::apgd || settings.method == SolverMethod::spg;
  if (descends && settings.maximum_iterations == SolverSettings{}.maximum_iterations)
    rescuer_.emplace(SolverSettings{.tolerance = settings.tolerance, .model = settings.model},
                     scene.ranks);
}

SolveReport StepSolver::solve_once(const ContactProblem& problem,
                                   std::optional<std::span<const Vec3>> forecast) {
  if (scene_.contacts.step.is_static) {
    latest_ = &static_solver_;
    SolveReport report = static_solver_.solve(problem, scene_.impulses, forecast);
    report.converged = report.error <= tolerance_;
    return report;
  }
  latest_ = &solver_;
  const SolveReport first = solver_.solve(problem, scene_.impulses, forecast);
  if (first.converged || first.was_interrupted || !rescuer_) return first;
  latest_ = &*rescuer_;
  rescuer_->goal().effort = first.effort;
  SolveReport both = rescuer_->solve(problem, scene_.impulses).after(first);
  both.fell_back = true;
  return both;
}

SolveReport StepSolver::solve_static() {
  scene_.impulses.swap(scene_.problem.guess);
  return solve_and_watch(scene_.problem.view());
}

SolveReport StepSolver::solve() {
  if (scene_.contacts.step.is_static) return solve_static();
  if (!bounds_work_) return solve_within(std::numeric_limits<double>::infinity());
  const WorkBudget budget(scene_.contacts, scene_.work_debt);
  const SolveReport report = solve_within(budget.limit());
  scene_.work_debt = budget.debt_after(report.effort, report.converged);
  return report;
}

SolveReport StepSolver::solve_within(double effort) {
  constexpr int max_rounds = 4;
  scene_.impulses.swap(scene_.problem.guess);  // the older array serves for the next guess
  const ContactProblem problem = scene_.problem.view();
  solver_.goal().effort = effort;
  SolveReport report = solve_and_watch(problem);
  if (scene_.options.is_penalty) return report;
  for (int round = 1; round <= max_rounds && report.converged; ++round) {
    const bool has_relinearised = relinearise_joints();
    const bool would_gain = forbid_gains(scene_.impulses, velocities(), round == max_rounds,
                                         scene_.joints, scene_.contacts, scene_.problem);
    if (!would_gain && !has_relinearised) break;
    report = solve_once(problem, std::nullopt).after(report);
    ++report.matvecs;
    ++report.work[SolverStage::start].products;
  }
  return report;
}

/// An impact changes the spins, and so the arcs along which the joints must stay closed.
bool StepSolver::relinearise_joints() {
  if (!scene_.joints.any()) return false;
  const std::span<Vec3> free_velocity = scene_.problem.free_velocity;
  const std::vector<Vec3> changes = scene_.problem.delassus.nodal_response(scene_.impulses);
  const bool would_gain = scene_.joints.forbid_gains(scene_.impulses, free_velocity);
  return scene_.joints.relinearise(changes, free_velocity) || would_gain;
}

SolveReport StepSolver::solve_and_watch(const ContactProblem& problem) {
  std::optional<std::span<const Vec3>> forecast;
  if (scene_.options.has_forecast) forecast = scene_.problem.forecast;
  if (!watcher_) return solve_once(problem, forecast);

  const std::vector<Vec3> guess = scene_.impulses;
  const SolveReport report = solve_once(problem, forecast);
  watcher_(scene_.contacts.step.number, report.converged, [&] {
    std::vector<Carriers> bodies;
    for (const Contact& contact : scene_.contacts.contacts)
      bodies.push_back({contact.pair.first, contact.pair.second});
    return store_by_probing(problem, bodies, guess);
  });
  return report;
}

}  // namespace cairn
