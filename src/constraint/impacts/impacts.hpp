#pragma once

#include "constraint/problem/constraint_problem.hpp"

namespace cairn {

/// Gives the pairs that rock their preloads, and changes the admissible closure of the contacts
/// that rebound. The problem's B must not have the closures yet. Collective.
void add_impacts(ContactSet& set, ConstraintProblem& problem);

}  // namespace cairn
