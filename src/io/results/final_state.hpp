#pragma once

#include <span>

#include "core/communicator.hpp"
#include "dynamics/observations.hpp"
#include "io/results/folder.hpp"

namespace cairn {

/// Writes final.csv, a row for each body of every rank, in the order of their ids. Collective.
/// `bodies` are this rank's, in that order too.
void write_final_state(const ResultFolder& folder, std::span<const BodyState> bodies,
                       const Communicator& ranks);

}  // namespace cairn
