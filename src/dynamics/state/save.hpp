#pragma once

#include "dynamics/audit.hpp"
#include "dynamics/balancer.hpp"
#include "dynamics/energy_ledger.hpp"
#include "dynamics/state/archive.hpp"
#include "dynamics/tally.hpp"

namespace cairn {

/// Writes this rank's piece of the state after `steps` steps. It changes nothing, so a run is the
/// same with any checkpoints or none, and it does not communicate.
void save_state(const Scene& scene, const Tally& tally, const Balancer& balancer,
                const EnergyLedger& ledger, const Audit& audit, long long steps,
                StateWriter& writer);

}  // namespace cairn
