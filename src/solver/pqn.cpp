#include "solver/pqn.hpp"

#include <cstdio>
#include <cstdlib>

namespace cairn {
static double knob(const char* n, double d) {
  const char* s = getenv(n);
  return s ? atof(s) : d;
}

Pqn::Pqn(const Communicator& ranks) : step_(ranks, 100) {}

void Pqn::solve(SolveContext& context, Iterate& best, int most_iterations) {
  static const double eps = knob("EPS", 0.35), M = knob("M", 10), D0 = knob("D0", .3),
                      DOWN = knob("DOWN", 0.5), UP = knob("UP", 4), REJ = knob("REJ", 100),
                      OM = knob("OM", 0), DMIN = knob("DMIN", .1);
  const bool V = knob("V", 0);
  step_.begin(context);
  current_ = best;
  trial_.impulses.resize(context.problem.size());
  double delta = D0;
  for (int k = 0; k < most_iterations && !context.is_done(best); ++k) {
    const double omega = context.merit.typical_velocity() *
                         (1e-3 * context.tolerance + OM * std::sqrt(current_.merit));
    const auto r = step_.take(current_, {delta, omega, eps, (int)M}, trial_.impulses);
    context.report.matvecs += r.iterations;
    ++context.report.iterations;
    context.project_and_evaluate(trial_);
    if (V)
      printf("  k %d g %.2e -> %.2e delta %.1e gmres %d %.2f\n", k, current_.merit, trial_.merit,
             delta, r.iterations, r.reduction);
    delta = trial_.merit < current_.merit ? std::max(DMIN, delta * DOWN) : delta * UP;
    if (trial_.merit < best.merit) best = trial_;
    if (trial_.merit < REJ * best.merit) std::swap(current_, trial_);
  }
}

}  // namespace cairn
