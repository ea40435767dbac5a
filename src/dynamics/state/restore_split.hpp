#pragma once

#include <vector>

#include "dynamics/state/archive.hpp"
#include "dynamics/state/run_state.hpp"

namespace cairn {

/// The ids of the bodies that were split in the saved run. Collective.
[[nodiscard]] std::vector<long long> saved_split_bodies(const StateReader& reader,
                                                        const Model& model, const RunState& state);

/// Gives those bodies, which must have been split anew, their state. Collective.
void restore_split_bodies(const StateReader& reader, Scene& scene);

}  // namespace cairn
