#pragma once

#include <span>

#include "constraint/contact_options.hpp"
#include "constraint/joints/joints.hpp"
#include "constraint/problem/constraint_problem.hpp"

namespace cairn {

/// Makes `problem` that of the set's step: W, the laws, and B from the bodies' free velocity. A
/// contact may close its gap within the step and no more, so B_N includes gap / h, unless it
/// rebounds. Contacts that no impulse could close leave the set. Collective.
void build_problem(const ContactOptions& options, ContactSet& set, Joints& joints,
                   ConstraintProblem& problem);

/// Breaks the bonds, deepens the indentations and notes the couples and the joints' reactions, from
/// the solution of that problem. Collective.
void take_solution(const ConstraintProblem& problem, std::span<const Vec3> impulses,
                   std::span<const Vec3> velocities, ContactSet& set, Joints& joints);

/// How fast the contact closed before the step.
[[nodiscard]] double approach_speed(const ConstraintProblem& problem, int contact);

}  // namespace cairn
