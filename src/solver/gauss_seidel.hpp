#pragma once

#include "solver/iterate.hpp"

namespace cairn {

/// The impulse that obeys the law at one contact whose velocity is U = block · R + free.
/// `guess` starts the search for the direction of slip.
[[nodiscard]] Vec3 solve_one_contact(const Mat3& block, const Vec3& free, double mu,
                                     const Vec3& guess);

/// Sweeps over the contacts from `best`, and replaces it by each better iterate. Collective.
void gauss_seidel(SolveContext& context, Iterate& best, int most_sweeps);

}  // namespace cairn
