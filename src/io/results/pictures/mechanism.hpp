#pragma once

#include <filesystem>

#include "core/communicator.hpp"
#include "observe/observations.hpp"

namespace cairn {

/// Writes mechanism.pvd: the bodies of a Simulation::mechanism(), displaced by its motion. That is
/// scaled so that it can be seen, and is their `displacement`. Collective.
void write_mechanism(const std::filesystem::path& folder, double time, Fields fields,
                     const Communicator& ranks);

}  // namespace cairn
