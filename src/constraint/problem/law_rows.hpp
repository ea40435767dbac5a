#pragma once

#include "constraint/joints/joints.hpp"
#include "constraint/problem/constraint_problem.hpp"

namespace cairn {

// The laws beyond Coulomb's. Each does nothing in a model that does not use it.

/// Sets the contacts' compliances, and their part of B.
void add_springs(ConstraintProblem& problem);

void add_bonds(ConstraintProblem& problem);

/// Adds the rows of the couples and the joints, and says what law each row has. Collective.
void add_row_laws(ContactSet& set, Joints& joints, ConstraintProblem& problem);

}  // namespace cairn
