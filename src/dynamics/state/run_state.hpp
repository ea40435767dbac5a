#pragma once

#include <algorithm>

#include "distribution/balancer.hpp"
#include "dynamics/state/stage_progress.hpp"
#include "observe/audit.hpp"
#include "observe/energy_ledger.hpp"
#include "observe/flows.hpp"
#include "observe/run_counters.hpp"
#include "setup/populate.hpp"
#include "setup/population.hpp"

namespace cairn {

/// All that a run keeps from step to step, and so all that a checkpoint holds.
struct RunState {
  /// It has no bodies yet. The model must be valid. Collective.
  RunState(const Model& model, const Communicator& ranks, Factorising factorising)
      : scene(model, build_obstacles(model), ranks, factorising),
        population(model, scene),
        flows(model, ranks),
        balancer(model.parallel),
        ledger(scene,
               std::ranges::any_of(model.loads,
                                   [](const Load& load) { return load.type != LoadType::fixed; }) ||
                   !model.gravity_signal.empty()),
        audit(scene) {}

  Scene scene;
  Population population;
  Flows flows;
  Balancer balancer;
  EnergyLedger ledger;
  Audit audit;
  RunCounters counters{};
  StageProgress progress{};
};

}  // namespace cairn
