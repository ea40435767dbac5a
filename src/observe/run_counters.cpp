#include "observe/run_counters.hpp"

#include <algorithm>
#include <cmath>

#include "parallel/partition.hpp"

namespace cairn {

void RunCounters::add(const StepReport& step, const SolveReport& solve, double tolerated,
                      const Traffic& before) {
  ++steps_;
  totals_.contacts += step.contacts;
  totals_.iterations += step.iterations;
  for (const SolverWork::Stage& stage : solve.work.stages) totals_.matvecs += stage.products;
  totals_.work += solve.work;
  totals_.newton_steps += solve.newton_steps;
  totals_.linear_iterations += solve.linear_iterations;
  totals_.body_space_steps += solve.in_body_space ? 1 : 0;
  if (!step.converged && tolerated > 0) {
    ++totals_.misses.steps;
    totals_.misses.residual_sum += std::sqrt(step.merit);
    totals_.misses.drift += tolerated * solve.residual_speed;
  }
  totals_.unconverged_steps += step.converged ? 0 : 1;
  totals_.fallback_steps += step.fell_back ? 1 : 0;
  totals_.merit_max = std::max(totals_.merit_max, step.merit);
  totals_.penetration_max = std::max(totals_.penetration_max, step.penetration);
  traffic_.add_between(before, traffic());
}

void RunCounters::resume(long long steps, const Totals& totals, double constraint_work) {
  steps_ = first_step_ = steps;
  totals_ = totals;
  first_constraint_work_ = constraint_work;
}

Workload RunCounters::workload(const Scene& scene) const {
  Workload work = workload_of(scene);
  if (steps_ == first_step_) work.constraints = first_constraint_work_;
  return work;
}

RankStatistics RunCounters::own_statistics(const Scene& scene) const {
  const Workload work = workload(scene);
  const auto steps = static_cast<double>(std::max(steps_ - first_step_, 1LL));
  return {.bodies = std::ssize(scene.bodies.owned()),
          .ghosts = std::ssize(scene.bodies.all()) - std::ssize(scene.bodies.owned()),
          .contacts = scene.contacts.size(),
          .neighbours = scene.ghosts.neighbour_count(),
          .body_work = work.bodies,
          .constraint_work = work.constraints,
          .messages = static_cast<double>(traffic_.messages) / steps,
          .bytes = static_cast<double>(traffic_.bytes) / steps,
          .reductions = static_cast<double>(traffic_.reductions) / steps};
}

RunStatistics RunCounters::statistics(const Scene& scene, const PhaseSeconds& seconds) const {
  const Communicator& ranks = scene.ranks;
  const auto steps = static_cast<double>(std::max(steps_, 1LL));
  const RankStatistics own = own_statistics(scene);
  long long dofs = 0;
  for (const Body& body : scene.bodies.owned()) dofs += body.prototype->freedom_count();
  PhaseSeconds longest = seconds;
  auto& [setup, bodies, contact, solver, balance] = longest;
  for (double* phase : {&setup, &bodies, &contact, &solver, &balance}) *phase = ranks.max(*phase);
  SolverWork work = totals_.work;
  for (SolverWork::Stage& stage : work.stages) stage.seconds = ranks.max(stage.seconds);
  return {.bodies = ranks.count(own.bodies),
          .dofs = ranks.count(dofs),
          .contacts_mean = static_cast<double>(totals_.contacts) / steps,
          .iterations_mean = static_cast<double>(totals_.iterations) / steps,
          .matvecs = totals_.matvecs,
          .unconverged_steps = totals_.unconverged_steps,
          .fallback_steps = totals_.fallback_steps,
          .merit_max = totals_.merit_max,
          .penetration_max = totals_.penetration_max,
          .body_imbalance = imbalance(own.body_work, ranks),
          .constraint_imbalance = imbalance(own.constraint_work, ranks),
          .phase_seconds = longest,
          .ranks = ranks.all_gather(own),
          .solver_work = work,
          .body_space_steps = totals_.body_space_steps,
          .misses = totals_.misses,
          .min_thickness = -ranks.max(-scene.bodies.min_thickness()),
          .split_bodies = std::ssize(scene.bodies.split_bodies()),
          .linear_iterations_mean = static_cast<double>(totals_.linear_iterations) /
                                    static_cast<double>(std::max(totals_.newton_steps, 1LL))};
}

}  // namespace cairn
