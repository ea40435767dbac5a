#pragma once

#include <algorithm>

#include "solver/iterate.hpp"

namespace cairn {

/// Replaces a contact's impulse by update(contact, impulse, velocity), within a sweep that began at
/// the velocities of `iterate`.
template <class Update>
void visit_contact(const Delassus& delassus, int contact, Iterate& iterate, const Update& update) {
  Vec3& impulse = iterate.impulses[contact];
  const Vec3 next =
      update(contact, impulse, iterate.velocities[contact] + delassus.sweep_change(contact));
  if (next != impulse) delassus.sweep_add(contact, next - impulse);
  impulse = next;
}

/// The sweeps to make before the next product, which gives the merit and tells each rank what the
/// others did. One rank needs only the merit, and a long solve can look at that less often.
[[nodiscard]] inline int sweeps_before_product(const SolveContext& context) {
  if (context.problem.delassus.ranks().size() > 1 || context.form == PqnForm::koziara_2017)
    return 1;
  const int made = context.report.iterations;
  const int wait = context.problem.laws != nullptr ? made : made / 8;  // their merit costs more
  return std::min({1 + wait, 16, context.last_iteration - made});
}

/// Sweeps from `best`, by visit(row, iterate) for each row, and replaces it by each better iterate.
/// A symmetric sweep goes forwards and then backwards. Collective.
template <class Visit>
void sweep_until_done(SolveContext& context, Iterate& best, bool symmetric, const Visit& visit) {
  const int size = context.problem.size();
  Iterate current = best;
  while (context.goes_on(best)) {
    context.problem.delassus.begin_sweep();
    for (int sweeps = sweeps_before_product(context); sweeps > 0; --sweeps) {
      for (int row = 0; row < size; ++row) visit(row, current);
      for (int row = size - 1; symmetric && row >= 0; --row) visit(row, current);
      ++context.report.iterations;
      context.count(symmetric ? 2 : 1, tuning::plain_sweep_effort);
    }
    context.project_and_evaluate(current);
    best.keep_better(current);
  }
}

}  // namespace cairn
