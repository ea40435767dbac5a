#pragma once

#include "dynamics/state/archive.hpp"
#include "dynamics/state/run_state.hpp"

namespace cairn {

/// Writes this rank's piece of the state. It changes nothing, so a run is the
/// same with any checkpoints or none, and it does not communicate.
void save_state(const RunState& run, StateWriter& writer);

}  // namespace cairn
