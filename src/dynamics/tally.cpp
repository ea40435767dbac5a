#include "dynamics/tally.hpp"

#include <algorithm>

#include "parallel/partition.hpp"

namespace cairn {

void Tally::add(const StepReport& step) {
  ++steps_;
  contacts_ += step.contacts;
  iterations_ += step.iterations;
  totals_.unconverged_steps += step.converged ? 0 : 1;
  totals_.fallback_steps += step.fell_back ? 1 : 0;
  totals_.merit_max = std::max(totals_.merit_max, step.merit);
  totals_.penetration_max = std::max(totals_.penetration_max, step.penetration);
}

RunStatistics Tally::statistics(const Scene& scene) const {
  const Communicator& ranks = scene.ranks;
  const auto steps = static_cast<double>(std::max(steps_, 1LL));
  RunStatistics statistics = totals_;
  statistics.bodies = ranks.count(std::ssize(scene.bodies.owned()));
  long long dofs = 0;
  double load = 0;
  for (const Body& body : scene.bodies.owned()) {
    dofs += body.prototype->freedom_count();
    load += cost_of(body.figure().mesh().nodes.size());
  }
  statistics.dofs = ranks.count(dofs);
  statistics.contacts_mean = static_cast<double>(contacts_) / steps;
  statistics.iterations_mean = static_cast<double>(iterations_) / steps;
  statistics.body_imbalance = imbalance(load, ranks);
  statistics.constraint_imbalance =
      imbalance(static_cast<double>(scene.constraints.contacts().size()), ranks);
  auto& [setup, bodies, contact, solver] = statistics.phase_seconds;
  for (double* seconds : {&setup, &bodies, &contact, &solver}) *seconds = ranks.max(*seconds);
  return statistics;
}

}  // namespace cairn
