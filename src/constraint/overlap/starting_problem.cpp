#include "constraint/overlap/starting_problem.hpp"

#include "constraint/problem/law_rows.hpp"

namespace cairn {

StartingProblem::StartingProblem(std::span<const double> gaps, ContactSet& set, Joints& joints)
    : problem_(Response::rigid, set) {
  problem_.begin(set.step.length);
  problem_.guess.resize(gaps.size());
  problem_.compliances.resize(gaps.size());
  if (joints.any()) add_row_laws(set, joints, problem_);
  problem_.make_frictionless();
  for (int c = 0; c < set.size(); ++c) problem_.free_velocity[c][2] = gaps[c] / set.step.length;
  problem_.update_delassus();
}

ContactProblem StartingProblem::with_softness(std::span<const double> softness) {
  for (int c = 0; c < problem_.set.size(); ++c) {
    problem_.compliances[c] = {0, 0, softness[c] * problem_.delassus.diagonal()[c][2][2]};
  }
  problem_.apply_compliances();
  return problem_.view();
}

}  // namespace cairn
