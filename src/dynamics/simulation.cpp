#include "dynamics/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "core/error.hpp"
#include "core/timer.hpp"
#include "distribution/balancer.hpp"
#include "distribution/scene.hpp"
#include "dynamics/apply_external_forces.hpp"
#include "dynamics/state/restore.hpp"
#include "dynamics/state/save.hpp"
#include "dynamics/step_solver.hpp"
#include "model/validate.hpp"
#include "observe/audit.hpp"
#include "observe/energy_ledger.hpp"
#include "observe/observe.hpp"
#include "observe/run_counters.hpp"
#include "setup/start_check.hpp"
#include "solver/contact_solver.hpp"

namespace cairn {
namespace {

/// The steps that reach `time`. A time that is a whole number of steps but for rounding is one.
long long steps_to(double time, double time_step) {
  return static_cast<long long>(std::ceil(time / time_step - 1e-6));
}

/// What separation leaves is taken up in the next step, so a rough solve is enough, unless it would
/// open joints. A fixed count of sweeps calls for one at every step, which must be as cheap.
SolverSettings separation_settings(const Model& model) {
  if (!model.joints.empty()) return {.tolerance = 1e-12, .maximum_iterations = 50};
  if (!model.solver.sweeps()) return {.tolerance = 1e-4, .maximum_iterations = 10};
  return {.method = model.solver.method,
          .tolerance = 1e-4,
          .maximum_iterations = std::min(model.solver.maximum_iterations, 30),
          .sor{.omega = 1.7, .by_normal = true}};
}

/// Whether a separation with these velocities leaves more than a thousandth of a body's size.
/// Collective.
bool leaves_overlap(const Scene& scene, std::span<const Vec3> velocities) {
  const auto contacts = scene.constraints.contacts();
  bool is_left = false;
  for (std::size_t c = 0; c < contacts.size() && !is_left; ++c) {
    is_left = -scene.time_step * velocities[c][2] > 1e-3 * contacts[c].geometry.size;
  }
  return scene.ranks.any(is_left);
}

/// After a hard impact, a few sweeps are too rough even for that.
constexpr int max_sweeping_rounds = 8;

/// Room for a poured body appears over many steps, and looking for it costs as much as a step.
constexpr int steps_between_pours = 10;

}  // namespace

struct Simulation::State {
  State(const Model& model, const Communicator& ranks)
      : scene(model, ranks),
        solver(model.solver, scene),
        separator(separation_settings(model), ranks),
        separation_rounds(model.solver.sweeps() ? max_sweeping_rounds : 1),
        balancer(model.parallel),
        ledger(scene),
        audit(scene),
        is_driven(!model.joints.empty() ||
                  std::ranges::any_of(
                      model.loads, [](const Load& load) { return load.type != LoadType::fixed; })),
        total_steps(steps_to(model.time.end, model.time.step)) {}

  [[nodiscard]] double time() const { return static_cast<double>(steps) * scene.time_step; }

  StepReport step();
  SolveReport find_reactions(Stopwatch& clock);
  void drain_and_pour();
  void separate_deep_overlaps(bool has_shed);
  [[nodiscard]] StepReport report(const SolveReport& solve) const;

  Scene scene;
  StepSolver solver;
  ContactSolver separator;
  int separation_rounds;
  Balancer balancer;
  EnergyLedger ledger;
  Audit audit;
  bool is_driven;  ///< by loads or through joints, and so maybe faster than its velocities tell
  long long total_steps;
  long long steps = 0;
  RunCounters counters{};
  StartingOverlaps overlaps{};
  std::vector<ExternalForceCallback> external_forces{};
};

StepReport Simulation::State::step() {
  const double h = scene.time_step;
  Bodies& bodies = scene.bodies;
  Constraints& constraints = scene.constraints;
  PhaseSeconds& seconds = counters.seconds();
  Stopwatch clock;
  const Traffic sent_before = traffic();
  const double start = time();
  ++steps;

  balancer.carry_out(scene);  // a rebalance, if the last step showed that it pays
  seconds.balance += clock.lap();
  drain_and_pour();
  scene.flows.note_places(bodies);

  for (Obstacle& obstacle : scene.obstacles) obstacle.begin_step(time());
  bodies.advance(h / 2);  // q += h/2 u
  scene.ranks.agree_on_failure([&] {
    apply_external_forces(external_forces, start, h, bodies, ledger);
    bodies.compute_free_velocity(start, scene.gravity);  // b = u + h A⁻¹ f
  });
  seconds.bodies += clock.lap();

  const SolveReport solve = find_reactions(clock);  // U = W R + B
  audit.inspect(steps, steps == total_steps);
  seconds.contact += clock.lap();

  bodies.apply(constraints.delassus().nodal_impulses(constraints.impulses()));  // u = b + A⁻¹ Hᵀ R
  ledger.count_impulses();
  bodies.advance(h / 2);  // q += h/2 u
  const bool has_shed = bodies.shed_surpluses();
  seconds.bodies += clock.lap();

  const StepReport done = report(solve);
  separate_deep_overlaps(has_shed);
  seconds.solver += clock.lap();

  scene.flows.count_crossings(bodies);
  seconds.bodies += clock.lap();

  balancer.review(scene, steps, solve.matvecs);
  seconds.balance += clock.lap();

  counters.add(done, sent_before);
  counters.add_matvecs(solve.matvecs);

  ledger.end_step(time());
  seconds.bodies += clock.lap();
  return done;
}

SolveReport Simulation::State::find_reactions(Stopwatch& clock) {
  Constraints& constraints = scene.constraints;
  const bool may_outrun = is_driven || !external_forces.empty() || constraints.offsets().any();
  SolveReport solve;
  for (std::optional<double> min_reach = 0; min_reach;) {
    constraints.update(scene.gravity, steps == 1, *min_reach);  // contacts → H
    const ContactProblem problem = solver.problem();            // W = H A⁻¹ Hᵀ, B = H b, cones
    counters.seconds().contact += clock.lap();
    solve = solver.solve(problem, steps).after(solve);
    min_reach = may_outrun ? constraints.take_back_if_outrun() : std::nullopt;
    counters.seconds().solver += clock.lap();
  }
  solver.accept();
  return solve;
}

void Simulation::State::drain_and_pour() {
  const bool pours =
      steps % steps_between_pours == 0 && std::ranges::any_of(scene.pourings, &Pouring::waiting);
  if (!pours && scene.flows.sink_count() == 0) return;
  ledger.count_flow([&] {
    scene.drain();
    if (pours) scene.pour();
  });
}

void Simulation::State::separate_deep_overlaps(bool has_shed) {
  if (solver.needs_overlap()) return;
  std::array needs{has_shed ? 1.0 : 0.0,
                   scene.constraints.has_deep_overlap(solver.velocities()) ? 1.0 : 0.0};
  scene.ranks.max_each(needs);
  const bool has_shifted_in = needs[0] > 0 && scene.constraints.follow_shifts(solver.velocities());
  if (!has_shifted_in && needs[1] == 0) return;
  const ContactProblem problem = scene.constraints.separation_problem(solver.velocities());
  std::vector<Vec3> impulses(problem.size());
  SolveReport solve;
  for (int round = 0; round < separation_rounds; ++round) {
    solve = separator.solve(problem, impulses);
    counters.add_matvecs(solve.matvecs);
    if (solve.converged || !leaves_overlap(scene, separator.velocities())) break;
  }
  if (!solve.converged && scene.constraints.joints().any()) return;
  ledger.count_separation([&] {
    scene.bodies.displace_rigidly(scene.constraints.delassus().nodal_impulses(impulses));
  });
}

StepReport Simulation::State::report(const SolveReport& solve) const {
  const bool finite = std::ranges::all_of(
      scene.bodies.positions(), [](const Vec3& x) { return std::isfinite(squared_norm(x)); });
  const bool crushed = std::ranges::any_of(scene.bodies.owned(), [&](const Body& body) {
    return body.prototype->properties().kinematics == Kinematics::pseudo_rigid &&
           determinant(AffineField::read(body.all_of(scene.bodies.positions())).matrix) <= 0;
  });
  std::array counts{finite ? 0.0 : 1.0, crushed ? 1.0 : 0.0,
                    static_cast<double>(scene.constraints.contacts().size()),
                    scene.constraints.has_forced_overlap() ? 1.0 : 0.0};
  scene.ranks.sum_each(counts);
  const auto [ranks_not_finite, ranks_crushed, contacts, ranks_forced] = counts;
  if (ranks_not_finite > 0 || !std::isfinite(solve.merit)) {
    throw RunError(fmt::format(
        "the motion is no longer finite in step {}, at time {:g}. Check the units of the materials "
        "and velocities, or shorten Time/Step.",
        steps, time()));
  }
  if (ranks_crushed > 0) {
    throw RunError(fmt::format(
        "a pseudo-rigid body is crushed flat in step {}, at time {:g}. Its material is too soft "
        "for the loads: check the units of the Young Modulus.",
        steps, time()));
  }
  return {.time = time(),
          .contacts = static_cast<long long>(contacts),
          .iterations = solve.iterations,
          .merit = solve.merit,
          .penetration = scene.constraints.deepest_overlap(),
          .converged = solve.converged,
          .fell_back = solve.fell_back,
          .forced_overlap = ranks_forced > 0};
}

Simulation::Simulation(const Model& model, const Communicator& ranks) {
  const Stopwatch clock;
  validate(model);
  state_ = std::make_unique<State>(model, ranks);
  state_->scene.place_bodies(model);
  state_->overlaps = check_start(model, state_->scene);
  state_->scene.keep_own_share();
  state_->counters.seconds().setup = clock.seconds();
}

Simulation::Simulation(const Model& model, const StateReader& saved, const Communicator& ranks) {
  const Stopwatch clock;
  validate(model);
  state_ = std::make_unique<State>(model, ranks);
  state_->steps = restore_state(saved, model.parallel, state_->scene, state_->counters,
                                state_->balancer, state_->ledger, state_->audit);
  state_->counters.seconds().setup = clock.seconds();
}

Simulation::~Simulation() = default;

StepReport Simulation::step() { return state_->step(); }

void Simulation::run_until(double time) {
  while (steps() < steps_to(time, state_->scene.time_step)) step();
}

void Simulation::save(StateWriter& writer) const {
  save_state(state_->scene, state_->counters, state_->balancer, state_->ledger, state_->audit,
             state_->steps, writer);
}

void Simulation::add_load(ExternalForceCallback load) {
  state_->external_forces.push_back(std::move(load));
}

void Simulation::watch_solves(SolveWatcher watcher) { state_->solver.watch(std::move(watcher)); }

void Simulation::keep_energy_balance(bool keeps) {
  keeps ? state_->ledger.open() : state_->ledger.close();
}

double Simulation::time() const { return state_->time(); }
long long Simulation::steps() const { return state_->steps; }
long long Simulation::total_steps() const { return state_->total_steps; }

Energies Simulation::energies() const {
  const std::optional<Energies>& known = state_->ledger.energies();
  return known ? *known : observe_energies(state_->scene);
}
Findings Simulation::findings() const {
  return {state_->audit.findings(), state_->ledger.account().findings};
}
const EnergyBalance& Simulation::energy_balance() const { return state_->ledger.account().balance; }
std::vector<GroupState> Simulation::groups() const { return observe_groups(state_->scene); }
std::vector<BodyState> Simulation::bodies() const {
  return bodies(0, std::numeric_limits<long long>::max());
}
std::vector<BodyState> Simulation::bodies(long long first_id, long long end_id) const {
  return observe_bodies(state_->scene, first_id, end_id);
}
Fields Simulation::fields() const { return observe_fields(state_->scene); }
std::vector<ContactState> Simulation::contacts() const { return observe_contacts(state_->scene); }
std::vector<ObstacleOutline> Simulation::obstacles() const {
  return observe_obstacles(state_->scene);
}
const StartingOverlaps& Simulation::starting_overlaps() const { return state_->overlaps; }
std::vector<LoadState> Simulation::loads() const { return observe_loads(state_->scene); }

std::vector<JointState> Simulation::joints() const { return observe_joints(state_->scene); }

std::vector<ProbeState> Simulation::probes() const {
  return state_->scene.probes.observe(state_->scene);
}

std::vector<FlowTotals> Simulation::sinks() const {
  const Flows& flows = state_->scene.flows;
  return {flows.totals().begin(), flows.totals().begin() + static_cast<long>(flows.sink_count())};
}

std::vector<FlowTotals> Simulation::gauges() const {
  const Flows& flows = state_->scene.flows;
  return {flows.totals().begin() + static_cast<long>(flows.sink_count()), flows.totals().end()};
}

RunStatistics Simulation::statistics() const {
  RunStatistics statistics = state_->counters.statistics(state_->scene);
  statistics.rebalances = state_->balancer.account().rebalances;
  return statistics;
}

}  // namespace cairn
