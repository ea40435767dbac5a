#pragma once

#include <span>

#include "body/bodies.hpp"
#include "dynamics/external_force.hpp"
#include "observe/energy_ledger.hpp"

namespace cairn {

/// Gives the owned bodies, which are at the middle of the step from `start`, the loads' impulses.
/// Throws a RunError, on this rank alone, if a load is not finite or acts on a supported body.
void apply_external_forces(std::span<const ExternalForceCallback> loads, double start,
                           double time_step, Bodies& bodies, EnergyLedger& ledger);

}  // namespace cairn
