#pragma once

#include <span>

#include "constraint/joints/joints.hpp"
#include "constraint/problem/constraint_problem.hpp"

namespace cairn {

/// The most that an overlap is pushed out by in a step, as a negative gap, from the present B.
[[nodiscard]] inline double creep_of(const ConstraintProblem& problem, const Joints& joints,
                                     int contact) {
  // This share of the speed at which the contact would close stops the solver's errors from adding
  // up, and is too slow to throw a body.
  constexpr double push_share = 0.01;
  // A joint may keep the gap as it is, and no impulse could then push it out.
  const PairKey& pair = problem.set[contact].pair;
  const bool is_joined = joints.any() && (joints.holds(pair.first) || joints.holds(pair.second));
  return is_joined ? 0 : problem.time_step * push_share * problem.free_velocity[contact][2];
}

/// Finds how much of each spring's overlap it did not come by through its own compression, from the
/// last step's impulses.
void find_spring_slacks(std::span<const Vec3> last_impulses, ContactSet& set);

/// How far the contact's gap may close in the step, unless it rebounds.
[[nodiscard]] double admissible_closure(const ContactSet& set, int contact, double creep,
                                        bool was_loaded, const NodalField& free_velocities);

}  // namespace cairn
