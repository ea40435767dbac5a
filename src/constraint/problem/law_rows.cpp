#include "constraint/problem/law_rows.hpp"

#include <algorithm>

#include "constraint/problem/closure.hpp"
#include "solver/friction_law.hpp"

namespace cairn {
namespace {

/// To the couples' rows, whose B so far has only the obstacles' spins. Collective.
void add_bodies_spins(ConstraintProblem& problem) {
  const World& world = problem.set.world;
  const auto free = std::span(problem.free_velocity).subspan(problem.set.size());
  std::vector<Vec3> spins(free.size());
  if (problem.set.may_gain()) {
    problem.wrenches.gather(NodalField(world, world.bodies.velocities()).values(), spins);
    problem.last_couple_velocities.resize(free.size());
    for (std::size_t w = 0; w < free.size(); ++w)
      problem.last_couple_velocities[w] = free[w] + spins[w];
  }
  problem.wrenches.gather(NodalField(world, world.bodies.free_velocities()).values(), spins);
  for (std::size_t w = 0; w < free.size(); ++w) free[w] += spins[w];
}

}  // namespace

/// With the force R / h at the end of the step, the velocity that is left for the rigid law is
///
///   along the normal   U + share · (gap / h + R / h² k),   share = h / (h + damping)
///   across it          U + (R − last R) / h² k
void add_springs(ConstraintProblem& problem) {
  const ContactSet& set = problem.set;
  if (!set.laws.greatest().has_springs()) return;
  problem.compliances.assign(set.contacts.size(), {});
  const double h2 = set.step.length * set.step.length;
  for (int c = 0; c < set.size(); ++c) {
    const Spring spring = set.spring_of(c);
    Vec3& compliance = problem.compliances[c];
    if (spring.stiffness > 0) compliance[2] = spring.share / (h2 * spring.stiffness);
    for (int i = 0; i < 2 && spring.shear_stiffness > 0; ++i) {
      compliance[i] = 1 / (h2 * spring.shear_stiffness);
      problem.free_velocity[c][i] -= compliance[i] * problem.guess[c][i];
    }
  }
}

void add_bonds(ConstraintProblem& problem) {
  const ContactSet& set = problem.set;
  problem.has_bonds = set.laws.greatest().cohesion > 0;
  if (!problem.has_bonds) return;
  problem.bonds.resize(set.contacts.size());
  for (int c = 0; c < set.size(); ++c) {
    problem.bonds[c] = set.bonded[c] != 0 ? set.step.length * set.law_of(c).cohesion : 0;
  }
}

void hold_ties(ConstraintProblem& problem) {
  const ContactSet& set = problem.set;
  double expected = 0;
  for (int c = 0; c < set.size(); ++c) {
    Vec3& free = problem.free_velocity[c];
    const bool is_tied = set.law_of(c).is_tied && set.bonded[c] != 0;
    if (is_tied && set.step.is_static && !set.is_between_rigid_bodies(c))
      free += set.rows.frame(c) * set.tie_shifts[c] / set.step.length;
    const double stopping =
        (is_tied ? norm(free) : -free[2]) / problem.delassus.diagonal()[c][2][2];
    expected = std::max({expected, norm(problem.guess[c]), stopping});
  }
  expected = set.world.ranks.max(expected);
  for (int c = 0; c < set.size(); ++c) {
    if (set.law_of(c).is_tied && set.bonded[c] != 0) problem.bonds[c] = set.tie_margin * expected;
  }
}

bool has_yielding_tie(const ConstraintProblem& problem, std::span<const Vec3> impulses) {
  const ContactSet& set = problem.set;
  for (int c = 0; c < std::ssize(set.tie_shifts); ++c) {
    if (set.law_of(c).is_tied && set.bonded[c] != 0 &&
        tangential_norm(impulses[c]) - impulses[c][2] > 0.9 * problem.bonds[c])
      return true;
  }
  return false;
}

void add_row_laws(ContactSet& set, Joints& joints, ConstraintProblem& problem) {
  const ContactLaw& greatest = set.laws.greatest();
  problem.has_row_laws = greatest.has_couple() || greatest.crushing_force > 0 || joints.any();
  if (!problem.has_row_laws) return;

  const double h = set.step.length;
  if (!greatest.has_springs()) problem.compliances.assign(set.contacts.size(), {});
  const ExtraRows rows{problem.wrenches, problem.free_velocity, problem.guess, problem.forecast,
                       problem.compliances};
  RowLaws& laws = problem.row_laws;
  laws.contacts.clear();
  for (int c = 0; c < set.size(); ++c) {
    const ContactLaw& law = set.law_of(c);
    ContactYield& yield =
        laws.contacts.emplace_back(ContactYield{{{problem.frictions[c], 0, 0}}, c});
    if (law.crushing_force > 0) yield.set.cap = h * law.crushing_force + problem.bond_of(c);
    if (!law.has_couple()) continue;
    const double length = set.couples.length_of(set[c]);
    yield.set.friction = {problem.frictions[c], law.rolling_friction / length,
                          law.spinning_friction / length};
    yield.couple = set.couples.add_row(set[c], set.rows.frame(c), set.couple_histories[c], h, rows);
  }
  if (greatest.has_couple()) add_bodies_spins(problem);
  laws.first_bilateral = problem.size();
  laws.has_bilateral = joints.any();
  laws.min_speed = joints.add_rows(h, rows);
  problem.frictions.resize(problem.size());
}

}  // namespace cairn
