#pragma once

#include "distribution/balancer.hpp"
#include "dynamics/state/archive.hpp"
#include "observe/audit.hpp"
#include "observe/energy_ledger.hpp"
#include "observe/run_counters.hpp"

namespace cairn {

/// Brings a new scene, which has no bodies, to a state that was saved from the same model, and ends
/// its set-up. Returns the steps that had been taken. Collective.
///
/// On as many ranks as saved it, each takes its own piece, and the run goes on with the same bits.
/// Otherwise each reads an even share, and Zoltan2 partitions the bodies anew.
long long restore_state(const StateReader& reader, const ParallelSettings& settings, Scene& scene,
                        RunCounters& counters, Balancer& balancer, EnergyLedger& ledger,
                        Audit& audit);

}  // namespace cairn
