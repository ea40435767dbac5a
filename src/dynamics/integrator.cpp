#include "dynamics/integrator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "body/iterated/iterated_solid.hpp"
#include "body/travel.hpp"
#include "constraint/find_contacts.hpp"
#include "constraint/problem/build_problem.hpp"
#include "constraint/problem/law_rows.hpp"
#include "core/error.hpp"
#include "dynamics/apply_external_forces.hpp"
#include "observe/step_report.hpp"

namespace cairn {
namespace {

constexpr int max_revisions = 20;
constexpr int max_linearisations = 16;
/// Of the strength of a joint.
constexpr double tolerated_misfit = 2e-3;
constexpr double tie_strengthening = 100;
constexpr int steps_between_adoptions = 10;

}  // namespace

Integrator::Integrator(Scene& scene, const Model& model, std::vector<StepObserver*> observers)
    : scene_(scene),
      solver_(model.solver, scene),
      remover_(scene.contacts, scene.joints, model.solver),
      observers_(std::move(observers)),
      is_driven_(!model.joints.empty() || !model.gravity_signal.empty() ||
                 std::ranges::any_of(
                     model.loads, [](const Load& load) { return load.type != LoadType::fixed; })) {}

SolveReport Integrator::evaluate(const StepContext& step, double reach) {
  Scene& scene = scene_;
  const double h = step.length;
  rescale_history(h);

  for (Obstacle& obstacle : scene.obstacles) obstacle.begin_step(step);
  if (!step.is_static) scene.bodies.advance(h / 2);  // q += h/2 u
  if (!forces_.empty() || !scene.group_loads.empty()) {
    scene.ranks.agree_on_failure([&] {
      external_impulses_ = apply_external_forces(scene.group_loads, forces_, step, scene.bodies);
    });
  }
  scene.ranks.agree_on_failure(
      [&] { scene.bodies.compute_free_velocity(step); });  // b = u + h A⁻¹ f
  tell(&StepObserver::after_free_velocity);

  SolveReport solve;
  ContactOptions options = scene.options;
  options.keeps_distant |= scene.bodies.kinds().iterate;  // whose free motion will change
  for (std::optional<double> wanted = reach; wanted;) {
    options.keeps_distant |= *wanted > 0;  // the free motion is no guide
    find_contacts(step, *wanted, options, scene.search, scene.history, scene.joints,
                  scene.interfaces, scene.contacts);  // H
    solve = solve_equilibrium(options).after(solve);
    wanted =
        solve.was_interrupted || step.is_static || !is_balanced_ ? std::nullopt : wider_reach();
    tell(&StepObserver::after_solve);
  }
  return solve;
}

SolveReport Integrator::solve_equilibrium(const ContactOptions& options) {
  Scene& scene = scene_;
  const StepContext& step = scene.contacts.step;
  SolveReport solve = solve_laws(options, false);
  is_balanced_ = true;
  for (int made = 1; scene.bodies.kinds().iterate && (!step.is_static || balances_); ++made) {
    const std::vector<Vec3> impulses = scene.problem.delassus.nodal_impulses(scene.impulses);
    is_balanced_ = scene.ranks.max(scene.bodies.review(impulses, step)) <= 1;
    if (is_balanced_ || made == max_linearisations || solve.was_interrupted) break;
    tell(&StepObserver::after_solve);
    scene.ranks.agree_on_failure([&] { scene.bodies.relinearise(step); });
    tell(&StepObserver::after_free_velocity);
    solve = solve_laws(options, true).after(solve);
  }
  solve.converged = solve.converged && is_balanced_;
  return solve;
}

SolveReport Integrator::solve_laws(const ContactOptions& options, bool has_solution) {
  Scene& scene = scene_;
  SolveReport solve;
  for (int round = 0;; ++round) {
    build_problem(options, scene.contacts, scene.joints, scene.problem);  // W, B = H b
    if ((has_solution || round > 0) && scene.impulses.size() == scene.problem.forecast.size())
      scene.problem.forecast = scene.impulses;
    tell(&StepObserver::after_problem);
    solve = solver_.solve().after(solve);  // U = W R + B, R in its cone
    if (!solve.converged || !revise_laws(round < max_revisions)) return solve;
    if (round == max_revisions) {
      solve.converged = false;
      return solve;
    }
    tell(&StepObserver::after_solve);
  }
}

bool Integrator::revise_laws(bool changes) {
  Scene& scene = scene_;
  if (!scene.laws.greatest().has_joints() && !scene.joints.has_cables()) return false;
  const bool has_wrong_cable =
      scene.joints.has_cables() &&
      scene.joints.revise(scene.impulses, scene.problem.delassus.nodal_response(scene.impulses),
                          changes);
  std::array faults{has_wrong_cable ? 1.0 : 0.0,
                    has_yielding_tie(scene.problem, scene.impulses) ? 1.0 : 0.0,
                    scene.interfaces.misfit(scene.contacts, scene.impulses)};
  scene.ranks.max_each(faults);
  const auto [cables, ties, misfit] = faults;
  if (changes && ties > 0) scene.contacts.tie_margin *= tie_strengthening;
  if (changes && misfit > tolerated_misfit) scene.interfaces.revise(scene.contacts, scene.impulses);
  return cables > 0 || ties > 0 || misfit > tolerated_misfit;
}

SolveReport Integrator::propose(const StepContext& step, double reach, double aimed_merit,
                                bool balances) {
  Scene& scene = scene_;
  balances_ = balances;
  solver_.aim_at(aimed_merit);
  if (step.is_driven) obstacles_ = scene.obstacles;
  const SolveReport solve = evaluate(step, reach);
  scene.bodies.apply(scene.problem.delassus.nodal_impulses(scene.impulses), step.length);
  scene.bodies.place();
  return solve;
}

void Integrator::withdraw() {
  if (scene_.contacts.step.is_driven) std::ranges::copy(obstacles_, scene_.obstacles.begin());
  scene_.bodies.slow_down(0);
}

Integrator::Settling Integrator::accept(double share) {
  Scene& scene = scene_;
  scene.step = scene.contacts.step;
  const ContactSet& set = scene.contacts;
  Settling settling{.damage =
                        scene.interfaces.soften(set, scene.impulses, solver_.velocities(), share)};
  if (share < 1) {
    scene.bodies.slow_down(share);
    // A spring's force changes only as far as the bodies go.
    for (int c = 0; c < set.size(); ++c) {
      if (set.law_of(c).shear_stiffness == 0) continue;
      scene.impulses[c] =
          share * scene.impulses[c] + (1 - share) * (set.rows.frame(c) * set.histories[c].last());
    }
    scene.joints.record(scene.impulses, solver_.velocities(), scene.problem.free_velocity);
  } else {
    take_solution(scene.problem, scene.impulses, solver_.velocities(), scene.contacts,
                  scene.joints);
  }
  scene.interfaces.measure(scene.search.lists().pairs(), set, scene.impulses, false);
  tell(&StepObserver::before_settling, external_impulses_);
  scene.bodies.settle(scene.step.length);
  tell(&StepObserver::after_motion);

  if (share == 1) {
    const std::vector<Vec3> before(scene.bodies.positions().begin(),
                                   scene.bodies.positions().end());
    settling.removal = remove_deep_overlap(false);
    for (const Body& body : scene.bodies.owned())
      settling.removed = std::max(settling.removed, travel(body, scene.bodies.positions(), before));
  }
  remember_contacts();
  return settling;
}

Integrator::Outcome Integrator::commit(const SolveReport& solve) {
  Scene& scene = scene_;
  scene.step = scene.contacts.step;
  const double h = scene.step.length;
  take_solution(scene.problem, scene.impulses, solver_.velocities(), scene.contacts, scene.joints);
  scene.interfaces.soften(scene.contacts, scene.impulses, solver_.velocities());
  scene.interfaces.measure(scene.search.lists().pairs(), scene.contacts, scene.impulses,
                           scene.step.number % steps_between_adoptions == 0);
  tell(&StepObserver::before_impulses, external_impulses_);
  if (scene.contacts.size() >= many_contacts) scene.problem.release_scratch();

  scene.bodies.apply(scene.problem.delassus.nodal_impulses(scene.impulses), h);  // u = b + A⁻¹ Hᵀ R
  tell(&StepObserver::after_impulses);
  scene.bodies.advance(h / 2);  // q += h/2 u
  commit_materials();
  const bool has_shed = scene.bodies.shed_surpluses(h);
  tell(&StepObserver::after_motion);

  const Outcome outcome{report_step(scene, solve), remove_deep_overlap(has_shed)};
  remember_contacts();
  return outcome;
}

void Integrator::commit_materials() {
  if (!scene_.bodies.kinds().iterate || !scene_.ranks.any(!scene_.bodies.commit_materials()))
    return;
  throw RunError(fmt::format("at time {:g}, a body {}.", scene_.step.end, IteratedSolid::inverted));
}

void Integrator::rescale_history(double h) {
  if (h == scene_.step.length) return;
  scene_.history.rescale_impulses(h / scene_.step.length);
  scene_.joints.rescale_impulses(h / scene_.step.length);
  scene_.step.length = h;
}

std::optional<double> Integrator::wider_reach() const {
  if (!is_driven_ && forces_.empty() && !scene_.history.has_offsets()) return std::nullopt;
  const auto reach = reach_if_outrun(scene_.contacts, scene_.search,
                                     scene_.problem.delassus.nodal_response(scene_.impulses));
  return reach && !scene_.ranks.any(!scene_.history.is_whole()) ? reach : std::nullopt;
}

SolverWork::Stage Integrator::remove_deep_overlap(bool has_shed) {
  if (scene_.options.is_penalty) return {};
  const Stopwatch watch;
  const auto moves =
      remover_.find_moves(scene_.problem, scene_.impulses, solver_.velocities(), has_shed);
  if (moves.nodal_impulses) {
    tell(&StepObserver::before_rigid_moves);
    scene_.bodies.displace_rigidly(*moves.nodal_impulses, scene_.step.length);
    tell(&StepObserver::after_rigid_moves);
  }
  return {moves.products, watch.seconds()};
}

void Integrator::remember_contacts() {
  if (scene_.contacts.size() >= many_contacts) scene_.contacts.release_scratch();
  scene_.history.remember(scene_.contacts, scene_.impulses);
}

}  // namespace cairn
