#include "solver/gauss_seidel.hpp"

#include <algorithm>

#include "solver/friction_law.hpp"

namespace cairn {

Vec3 solve_one_contact(const Mat3& block, const Vec3& free, double mu, const Vec3& guess) {
  if (free[2] >= 0) return {};
  const Vec3 stuck = -(inverse(block) * free);
  if (stuck[2] > 0 && tangential_norm(stuck) <= mu * stuck[2]) return stuck;

  // It slips. In turn, close the contact exactly, and project a step against the slip on the disc.
  const double step = 1 / (std::max(block[0][0], block[1][1]) + std::abs(block[0][1]));
  Vec3 r = guess;
  for (int iteration = 0; iteration < 20; ++iteration) {
    const Vec3 before = r;
    r[2] = std::max(0.0, r[2] - (dot(block[2], r) + free[2]) / block[2][2]);
    const Vec3 trial = r - step * (block * r + free);
    const double length = tangential_norm(trial);
    const double shrink = length > mu * r[2] ? mu * r[2] / length : 1;
    r = {shrink * trial[0], shrink * trial[1], r[2]};
    // The next sweep changes `free` anyway, so small changes beside the first are not worth having.
    if (squared_norm(r - before) <= 1e-4 * squared_norm(r - guess)) break;
  }
  return r;
}

void gauss_seidel(SolveContext& context, Iterate& best, int most_sweeps) {
  const ContactProblem& problem = context.problem;
  const Delassus& delassus = problem.delassus;
  Iterate current = best;
  for (int sweep = 0; sweep < most_sweeps && !context.is_done(best); ++sweep) {
    delassus.begin_sweep();
    for (int c = 0; c < problem.size(); ++c) {
      Vec3& impulse = current.impulses[c];
      const Mat3 block = delassus.sweep_block(c);
      const Vec3 free = current.velocities[c] + delassus.sweep_change(c) - block * impulse;
      const Vec3 solved = solve_one_contact(block, free, problem.friction[c], impulse);
      if (solved != impulse) delassus.sweep_add(c, solved - impulse);
      impulse = solved;
    }
    ++context.report.iterations;
    ++context.report.matvecs;
    context.project_and_evaluate(current);
    if (current.merit < best.merit) best = current;
  }
}

}  // namespace cairn
