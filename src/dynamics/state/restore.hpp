#pragma once

#include "dynamics/state/archive.hpp"
#include "dynamics/state/run_state.hpp"

namespace cairn {

/// Brings a new run, which has no bodies, to a state that was saved from the same model, and ends
/// its set-up. Collective.
///
/// On as many ranks as saved it, each takes its own piece, and the run goes on with the same bits.
/// Otherwise each reads an even share, and Zoltan2 partitions the bodies anew.
void restore_state(const StateReader& reader, const Model& model, RunState& state);

}  // namespace cairn
