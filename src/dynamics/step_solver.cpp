#include "dynamics/step_solver.hpp"

#include <optional>
#include <vector>

#include "constraint/impacts/dissipation.hpp"
#include "solver/probing.hpp"

namespace cairn {

SolveReport StepSolver::solve() {
  constexpr int max_rounds = 4;
  scene_.impulses.swap(scene_.problem.guess);  // the older array serves for the next guess
  const ContactProblem problem = scene_.problem.view();
  SolveReport report = solve_and_watch(problem);
  if (scene_.options.is_penalty) return report;
  for (int round = 1; round <= max_rounds && report.converged; ++round) {
    const bool has_relinearised = relinearise_joints();
    const bool would_gain = forbid_gains(scene_.impulses, solver_.velocities(), round == max_rounds,
                                         scene_.joints, scene_.contacts, scene_.problem);
    if (!would_gain && !has_relinearised) break;
    report = solver_.solve(problem, scene_.impulses).after(report);
    ++report.matvecs;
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
  if (!watcher_) return solver_.solve(problem, scene_.impulses, forecast);

  const std::vector<Vec3> guess = scene_.impulses;
  const SolveReport report = solver_.solve(problem, scene_.impulses, forecast);
  watcher_(scene_.contacts.step.number, report.converged, [&] {
    std::vector<Carriers> bodies;
    for (const Contact& contact : scene_.contacts.contacts)
      bodies.push_back({contact.pair.first, contact.pair.second});
    return store_by_probing(problem, bodies, guess);
  });
  return report;
}

}  // namespace cairn
