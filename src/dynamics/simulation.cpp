#include "dynamics/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "core/timer.hpp"
#include "dynamics/observe.hpp"
#include "dynamics/scene.hpp"
#include "dynamics/validate.hpp"
#include "parallel/partition.hpp"
#include "solver/contact_solver.hpp"

namespace cairn {
namespace {

/// The steps that reach `time`. A time that is a whole number of steps but for rounding is one.
long long steps_to(double time, double time_step) {
  return static_cast<long long>(std::ceil(time / time_step - 1e-6));
}

/// What separation leaves is taken up in the next step, so a rough solve is enough.
constexpr SolverSettings separation_settings{.tolerance = 1e-4, .maximum_iterations = 10};

}  // namespace

struct Simulation::State {
  State(const Model& model, const Communicator& ranks)
      : scene(model, ranks),
        solver(model.solver, ranks),
        separator(separation_settings, ranks),
        total_steps(steps_to(model.time.end, model.time.step)) {}

  [[nodiscard]] double time() const { return static_cast<double>(steps) * scene.time_step; }

  StepReport step();
  StepReport record(const SolveReport& solve, bool& deep_overlap);
  void separate();

  Scene scene;
  ContactSolver solver;
  ContactSolver separator;
  long long total_steps;
  long long steps = 0;
  RunStatistics totals{};  ///< with sums in place of the means
};

StepReport Simulation::State::step() {
  const double h = scene.time_step;
  Bodies& bodies = scene.bodies;
  Constraints& constraints = scene.constraints;
  PhaseSeconds& seconds = totals.phase_seconds;
  Stopwatch clock;
  ++steps;

  for (Obstacle& obstacle : scene.obstacles) obstacle.begin_step(time());
  bodies.advance_to_half_step(h);                  // q += h/2 u
  bodies.compute_free_velocity(scene.gravity, h);  // b = u + h A⁻¹ f
  seconds.bodies += clock.lap();

  constraints.update(scene.gravity);                     // contacts → H
  const ContactProblem problem = constraints.problem();  // W = H A⁻¹ Hᵀ, B = H b, cones
  seconds.contact += clock.lap();

  // U = W R + B
  const SolveReport solve = solver.solve(problem, constraints.impulses(), constraints.forecast());
  seconds.solver += clock.lap();

  // u = b + A⁻¹ Hᵀ R, q += h/2 u
  bodies.finish_step(constraints.delassus().nodal_impulses(constraints.impulses()), h);
  bool deep_overlap = false;
  const StepReport report = record(solve, deep_overlap);
  seconds.bodies += clock.lap();

  if (deep_overlap) separate();
  seconds.solver += clock.lap();
  return report;
}

StepReport Simulation::State::record(const SolveReport& solve, bool& deep_overlap) {
  const bool finite = std::ranges::all_of(
      scene.bodies.positions(), [](const Vec3& x) { return std::isfinite(squared_norm(x)); });
  std::array worst{scene.constraints.deepest_overlap(),
                   scene.constraints.has_deep_overlap() ? 1.0 : 0.0, finite ? 0.0 : 1.0};
  scene.ranks.max_each(worst);
  if (worst[2] > 0 || !std::isfinite(solve.merit)) {
    throw RunError(fmt::format(
        "the motion is no longer finite in step {}, at time {:g}. Check the units of the materials "
        "and velocities, or shorten Time/Step.",
        steps, time()));
  }
  deep_overlap = worst[1] > 0;

  const auto contacts =
      std::llround(scene.ranks.sum(static_cast<double>(scene.constraints.contacts().size())));
  totals.contacts_mean += static_cast<double>(contacts);
  totals.iterations_mean += solve.iterations;
  totals.matvecs += solve.matvecs;
  totals.unconverged_steps += solve.converged ? 0 : 1;
  totals.fallback_steps += solve.fell_back ? 1 : 0;
  totals.merit_max = std::max(totals.merit_max, solve.merit);
  totals.penetration_max = std::max(totals.penetration_max, worst[0]);
  return {time(),   contacts,        solve.iterations, solve.merit,
          worst[0], solve.converged, solve.fell_back};
}

void Simulation::State::separate() {
  const ContactProblem problem = scene.constraints.separation_problem(solver.velocities());
  std::vector<Vec3> impulses(problem.size());
  totals.matvecs += separator.solve(problem, impulses).matvecs;
  scene.bodies.displace_rigidly(scene.constraints.delassus().nodal_impulses(impulses),
                                scene.time_step);
}

Simulation::Simulation(const Model& model, const Communicator& ranks) {
  const Stopwatch clock;
  validate(model);
  state_ = std::make_unique<State>(model, ranks);
  state_->totals.phase_seconds.setup = clock.seconds();
}

Simulation::~Simulation() = default;

StepReport Simulation::step() { return state_->step(); }

void Simulation::run_until(double time) {
  while (steps() < steps_to(time, state_->scene.time_step)) step();
}

double Simulation::time() const { return state_->time(); }
long long Simulation::steps() const { return state_->steps; }
long long Simulation::total_steps() const { return state_->total_steps; }

Energies Simulation::energies() const { return observe_energies(state_->scene); }
std::vector<GroupState> Simulation::groups() const { return observe_groups(state_->scene); }
std::vector<BodyState> Simulation::bodies() const { return observe_bodies(state_->scene); }
Fields Simulation::fields() const { return observe_fields(state_->scene); }
std::vector<ContactState> Simulation::contacts() const { return observe_contacts(state_->scene); }

RunStatistics Simulation::statistics() const {
  const Scene& scene = state_->scene;
  const auto nodes = static_cast<double>(scene.bodies.owned_node_count());
  RunStatistics statistics = state_->totals;
  statistics.bodies =
      std::llround(scene.ranks.sum(static_cast<double>(scene.bodies.owned().size())));
  statistics.dofs = 3 * std::llround(scene.ranks.sum(nodes));
  statistics.contacts_mean /= static_cast<double>(std::max(steps(), 1LL));
  statistics.iterations_mean /= static_cast<double>(std::max(steps(), 1LL));
  statistics.body_imbalance = imbalance(nodes, scene.ranks);
  statistics.constraint_imbalance =
      imbalance(static_cast<double>(scene.constraints.contacts().size()), scene.ranks);
  auto& [setup, bodies, contact, solver] = statistics.phase_seconds;
  for (double* seconds : {&setup, &bodies, &contact, &solver}) *seconds = scene.ranks.max(*seconds);
  return statistics;
}

}  // namespace cairn
