#include "dynamics/step_solver.hpp"

#include <vector>

#include "solver/probing.hpp"

namespace cairn {

StepSolver::StepSolver(const SolverSettings& settings, Scene& scene)
    : settings_(settings), scene_(scene), solver_(settings, scene.ranks) {
  if (needs_overlap()) scene.constraints.allow_for_stretch(settings.penalty);
  if (is_frictionless(settings.method)) scene.constraints.do_without_stiction();
}

ContactProblem StepSolver::problem() {
  if (needs_overlap()) return scene_.constraints.penalty_problem();
  // The report's merit depends on the open contacts, so its form keeps them all.
  const OpenContacts open = settings_.is_koziara_2017() ? OpenContacts::all : OpenContacts::near;
  return scene_.constraints.problem(scene_.gravity, open, settings_.model);
}

SolveReport StepSolver::solve(const ContactProblem& problem, long long step) {
  constexpr int max_rounds = 4;
  Constraints& constraints = scene_.constraints;
  SolveReport report = solve_and_watch(problem, step);
  if (needs_overlap()) return report;
  for (int round = 1; round <= max_rounds && report.converged; ++round) {
    // An impact changes the spins, and so the arcs along which the joints must stay closed.
    const bool has_aimed = constraints.aim_joints();
    if (!constraints.forbid_gains(solver_.velocities(), round == max_rounds) && !has_aimed) break;
    report = solver_.solve(problem, constraints.impulses()).after(report);
    ++report.matvecs;
  }
  return report;
}

void StepSolver::accept() {
  if (!needs_overlap()) scene_.constraints.take_solution(solver_.velocities());
  scene_.constraints.take_up_interference();
}

SolveReport StepSolver::solve_and_watch(const ContactProblem& problem, long long step) {
  Constraints& constraints = scene_.constraints;
  const std::span<Vec3> impulses = constraints.impulses();
  if (!watcher_) return solver_.solve(problem, impulses, constraints.forecast());

  const std::vector<Vec3> guess(impulses.begin(), impulses.end());
  const SolveReport report = solver_.solve(problem, impulses, constraints.forecast());
  watcher_(step, report.converged, [&] {
    std::vector<Carriers> bodies;
    for (const Contact& contact : constraints.contacts()) {
      bodies.push_back({contact.pair.first, contact.pair.second});
    }
    return store_by_probing(problem, bodies, guess);
  });
  return report;
}

}  // namespace cairn
