#pragma once

#include "distribution/balancer.hpp"
#include "dynamics/state/archive.hpp"
#include "observe/audit.hpp"
#include "observe/energy_ledger.hpp"
#include "observe/run_counters.hpp"

namespace cairn {

/// Writes this rank's piece of the state after `steps` steps. It changes nothing, so a run is the
/// same with any checkpoints or none, and it does not communicate.
void save_state(const Scene& scene, const RunCounters& counters, const Balancer& balancer,
                const EnergyLedger& ledger, const Audit& audit, long long steps,
                StateWriter& writer);

}  // namespace cairn
