#include "constraint/problem/constraint_problem.hpp"

#include <algorithm>

#include "core/release.hpp"

namespace cairn {

void ConstraintProblem::begin(double h) {
  time_step = h;
  free_velocity.resize(set.contacts.size());
  frictions.resize(set.contacts.size());
  preloads.clear();
  wrenches.clear();
  is_compliant = has_row_laws = has_bonds = has_preloads = false;
}

void ConstraintProblem::keep(const Selection& kept) {
  auto& [a, b, c, d, e] = static_cast<ProblemRows&>(*this);  // as in ContactSet::keep()
  kept.keep_in(a, b, c, d, e);
}

void ConstraintProblem::copy_wrench_rows(const ConstraintProblem& other) {
  wrenches = other.wrenches;
  compliances = other.compliances;
  row_laws = other.row_laws;
  has_row_laws = other.has_row_laws;
}

void ConstraintProblem::make_frictionless() {
  frictions.assign(size(), 0);
  free_velocity.assign(size(), {});
  for (ContactYield& yield : row_laws.contacts) yield.set = {};
  has_bonds = false;
}

void ConstraintProblem::apply_compliances() {
  // A component that a joint leaves free has no H and no B, so any compliance keeps its R zero.
  for (int row = first_joint_row(); row < size(); ++row) {
    for (int i = 0; i < 3; ++i) {
      if (wrenches.is_idle(row - set.size(), i))
        compliances[row][i] = trace(delassus.diagonal()[row]) / 2;
    }
  }
  compliant_delassus.assign(delassus, compliances);
  is_compliant = true;
}

void ConstraintProblem::release_scratch() {
  release(free_velocity, frictions, guess, forecast);
  delassus.release_scratch();
}

ContactProblem ConstraintProblem::view() {
  const Delassus& rigid = delassus;
  ContactProblem problem{is_compliant ? compliant_delassus : rigid, free_velocity, frictions,
                         time_step, penalties};
  if (has_row_laws) problem.laws = &row_laws;
  if (has_bonds) problem.bonds = bonds;
  if (has_preloads) problem.preloads = preloads;
  return problem;
}

void ConstraintProblem::row_velocities(const NodalField& velocities,
                                       std::vector<Vec3>& rows) const {
  rows.resize(size());
  set.rows.gather(velocities.values(), rows);
  wrenches.gather(velocities.values(), std::span(rows).subspan(set.size()));
}

}  // namespace cairn
