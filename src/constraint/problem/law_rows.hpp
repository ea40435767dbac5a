#pragma once

#include "constraint/joints/joints.hpp"
#include "constraint/problem/constraint_problem.hpp"

namespace cairn {

// The laws beyond Coulomb's. Each does nothing in a model that does not use it.

/// Sets the contacts' compliances, and their part of B.
void add_springs(ConstraintProblem& problem);

void add_bonds(ConstraintProblem& problem);

/// A tie is a bond that is stronger than any impulse is expected to be, by the set's margin. One
/// that were far stronger would cost the solver its digits. It follows update_delassus().
/// Collective.
void hold_ties(ConstraintProblem& problem);
/// Whether that proved too weak on this rank.
[[nodiscard]] bool has_yielding_tie(const ConstraintProblem& problem,
                                    std::span<const Vec3> impulses);

/// Adds the rows of the couples and the joints, and says what law each row has. Collective.
void add_row_laws(ContactSet& set, Joints& joints, ConstraintProblem& problem);

}  // namespace cairn
