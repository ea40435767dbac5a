#include "solver/sweeps/row_sweep.hpp"

#include "solver/sweeps/one_contact.hpp"
#include "solver/sweeps/relaxation.hpp"
#include "solver/sweeps/sweep.hpp"

namespace cairn {

RowSweep::RowSweep(const SolveContext& context, const RelaxationSettings& settings)
    : context_(context), laws_(*context.problem.laws), lambda_(settings.lambda) {
  const Delassus& delassus = context.problem.delassus;
  for (const ContactYield& contact : laws_.contacts) {
    // The norm of a semidefinite matrix is at most the sum of its two diagonal blocks'.
    const double couple =
        contact.couple >= 0 ? spectral_bound(delassus.sweep_block(contact.couple)) : 0;
    steps_.push_back(relaxation_step(settings, delassus.sweep_block(contact.row), couple));
  }
  for (int row = laws_.first_bilateral; row < context.problem.size(); ++row) {
    inverses_.push_back(inverse(delassus.sweep_block(row)));
  }
}

void RowSweep::visit(int row, Iterate& iterate) const {
  const Delassus& delassus = context_.problem.delassus;
  if (row >= laws_.first_bilateral) {
    return visit_contact(delassus, row, iterate, [&](int, const Vec3& r, const Vec3& u) {
      return r - lambda_ * (inverses_[row - laws_.first_bilateral] * u);
    });
  }
  if (row >= std::ssize(laws_.contacts)) return;

  const ContactYield& contact = laws_.contacts[row];
  Screw f = contact.read(iterate.velocities);
  f.linear += delassus.sweep_change(row);
  if (contact.couple >= 0) f.angular += delassus.sweep_change(contact.couple);
  f.linear[2] += context_.merit.de_saxce_factor() * contact.set.dissipation(f);
  const Screw r = contact.read(iterate.impulses);
  const Screw change = lambda_ * (contact.set.project(r - steps_[row] * f) - r);
  if (change.linear != Vec3{}) delassus.sweep_add(row, change.linear);
  if (change.angular != Vec3{}) delassus.sweep_add(contact.couple, change.angular);
  contact.write({r.linear + change.linear, r.angular + change.angular}, iterate.impulses);
}

}  // namespace cairn
