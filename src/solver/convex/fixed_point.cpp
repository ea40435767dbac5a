#include "solver/convex/fixed_point.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "solver/laws/row_laws.hpp"

namespace cairn {
namespace {

/// Of the merit, by each convex solve. The next shift would undo a greater one.
constexpr double inner_reduction = 0.01;

/// What Coulomb's law adds to the row's U_N.
double de_saxce_term(const ContactProblem& problem, int row, std::span<const Vec3> velocities) {
  if (problem.laws == nullptr) return problem.friction[row] * tangential_norm(velocities[row]);
  if (row >= std::ssize(problem.laws->contacts)) return 0;
  const ContactYield& contact = problem.laws->contacts[row];
  return contact.set.dissipation(contact.read(velocities));
}

}  // namespace

void solve_by_convex_method(SolveContext& context, Iterate& best, const ConvexMethod& method) {
  const ContactProblem& problem = context.problem;
  const bool has_friction = problem.delassus.ranks().any(
      std::ranges::any_of(problem.friction, [](double mu) { return mu > 0; }) ||
      (problem.laws != nullptr &&
       problem.laws->first_bilateral > std::ssize(problem.laws->contacts)));
  if (context.merit.model() == FrictionModel::convex || !has_friction) {
    method(context, best);
    return;
  }

  std::vector<Vec3> shifted(problem.size());
  ContactProblem convex = problem;
  convex.free_velocity = shifted;
  const Merit relaxed = context.merit.relaxed();
  SolveContext inner{
      .problem = convex,
      .merit = relaxed,
      .last_iteration = context.last_iteration,
      .goal{.seconds = context.goal.seconds, .is_interrupted = context.goal.is_interrupted},
      .clock = context.clock};
  Iterate current = best;
  while (context.goes_on(best) && std::isfinite(current.merit)) {
    for (int c = 0; c < problem.size(); ++c) {
      const Vec3 shift{0, 0, de_saxce_term(problem, c, current.velocities)};
      shifted[c] = problem.free_velocity[c] + shift;
      current.velocities[c] += shift;
    }
    current.error = current.merit;  // with this shift the two models' merits are equal
    inner.tolerance = inner_reduction * current.merit;
    inner.report = context.report;
    method(inner, current);
    if (inner.report.iterations == context.report.iterations) return;  // it can do no more
    context.report = inner.report;

    context.evaluate(current);
    best.keep_better(current);
  }
}

}  // namespace cairn
