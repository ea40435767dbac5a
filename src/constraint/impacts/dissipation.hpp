#pragma once

#include <span>

#include "constraint/joints/joints.hpp"
#include "constraint/problem/constraint_problem.hpp"

namespace cairn {

/// If the solution would let pairs create energy, changes B so that the rows at fault act on their
/// mean velocity over the step, and so can only dissipate. With `is_last` that goes for all the
/// rows of those pairs. Returns whether the problem should be solved again. Collective.
///
/// A step changes the energy by R · (U⁻ + U⁺) / 2, but the laws bind R to U⁺ alone, which is what
/// lets a contact come to rest. Where a stiff mode rings, U⁻ may be the greater and point the other
/// way. A law on the mean (Acary, "Energy conservation and dissipation properties of
/// time-integration methods for nonsmooth elastodynamics with contact") only dissipates, but would
/// keep every stuck contact trembling. So it is taken where it is needed, and nowhere else.
[[nodiscard]] bool forbid_gains(std::span<const Vec3> impulses, std::span<const Vec3> velocities,
                                bool is_last, const Joints& joints, ContactSet& set,
                                ConstraintProblem& problem);

}  // namespace cairn
