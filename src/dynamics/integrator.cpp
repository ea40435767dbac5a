#include "dynamics/integrator.hpp"

#include <algorithm>
#include <utility>

#include "constraint/find_contacts.hpp"
#include "constraint/problem/build_problem.hpp"
#include "dynamics/apply_external_forces.hpp"
#include "observe/step_report.hpp"

namespace cairn {

Integrator::Integrator(Scene& scene, const Model& model, std::vector<StepObserver*> observers)
    : scene_(scene),
      solver_(model.solver, scene),
      remover_(scene.contacts, scene.joints, model.solver),
      observers_(std::move(observers)),
      is_driven_(!model.joints.empty() || !model.gravity_signal.empty() ||
                 std::ranges::any_of(
                     model.loads, [](const Load& load) { return load.type != LoadType::fixed; })) {}

SolveReport Integrator::evaluate(const StepContext& step) {
  Scene& scene = scene_;
  const double h = step.length;
  rescale_history(h);

  for (Obstacle& obstacle : scene.obstacles) obstacle.begin_step(step);
  scene.bodies.advance(h / 2);  // q += h/2 u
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
  for (std::optional<double> reach = 0; reach;) {
    options.keeps_distant |= *reach > 0;  // the free motion has proved to be no guide
    find_contacts(step, *reach, options, scene.search, scene.history, scene.joints,
                  scene.contacts);                                        // H
    build_problem(options, scene.contacts, scene.joints, scene.problem);  // W, B = H b
    tell(&StepObserver::after_problem);
    solve = solver_.solve().after(solve);  // U = W R + B, R in its cone
    reach = solve.was_interrupted ? std::nullopt : wider_reach();
    tell(&StepObserver::after_solve);
  }
  return solve;
}

Integrator::Outcome Integrator::commit(const SolveReport& solve) {
  Scene& scene = scene_;
  scene.step = scene.contacts.step;
  const double h = scene.step.length;
  take_solution(scene.problem, scene.impulses, solver_.velocities(), scene.contacts, scene.joints);
  tell(&StepObserver::before_impulses, external_impulses_);
  if (scene.contacts.size() >= many_contacts) scene.problem.release_scratch();

  scene.bodies.apply(scene.problem.delassus.nodal_impulses(scene.impulses), h);  // u = b + A⁻¹ Hᵀ R
  tell(&StepObserver::after_impulses);
  scene.bodies.advance(h / 2);  // q += h/2 u
  const bool has_shed = scene.bodies.shed_surpluses(h);
  tell(&StepObserver::after_motion);

  const Outcome outcome{report_step(scene, solve), remove_deep_overlap(has_shed)};
  remember_contacts();
  return outcome;
}

void Integrator::rescale_history(double h) {
  if (h == scene_.step.length) return;
  scene_.history.rescale_impulses(h / scene_.step.length);
  scene_.joints.rescale_impulses(h / scene_.step.length);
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
