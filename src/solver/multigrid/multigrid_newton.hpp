#pragma once

#include "solver/iterate.hpp"
#include "solver/multigrid/coupled_system.hpp"

namespace cairn {

/// Newton's method on split bodies, where a product with W costs as much as one of its steps.
///
/// So its iterates need not balance their impulses. It starts from the impulses of `best` and the
/// bodies' last velocities, and cuts the imbalance and the law's residual together. Only what it
/// takes for a solution gets a true product, and so a true merit. If it stalls, it leaves `best`
/// for PQN's path to go on from. Collective.
void multigrid_newton(SolveContext& context, CoupledSystem& system, Iterate& best);

}  // namespace cairn
