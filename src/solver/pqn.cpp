#include "solver/pqn.hpp"

#include <cstdio>
#include <cstdlib>

#include "solver/friction_law.hpp"

namespace cairn {
static double knob(const char* n, double d) {
  const char* s = getenv(n);
  return s ? atof(s) : d;
}

Pqn::Pqn(const Communicator& ranks) : gmres_(ranks, 200) {}

void Pqn::solve(SolveContext& context, Iterate& best, int most_iterations) {
  static const double eps = knob("EPS", 0.25), M = knob("M", 20), D0 = knob("D0", 1e-2),
                      DOWN = knob("DOWN", 0.5), UP = knob("UP", 4), REJ = knob("REJ", 10),
                      OM = knob("OM", 0), V = knob("V", 0), DMIN = knob("DMIN", 1e-6);
  const auto& problem = context.problem;
  const auto& merit = context.merit;
  const int n = problem.size();
  for (auto* a : {&x_, &y_, &d_}) a->resize(n);
  for (auto* a : {&c_, &v_, &z_, &t_, &w_}) a->resize(n);
  Iterate current = best, trial = best;
  double delta = D0;
  for (int k = 0; k < most_iterations && !context.is_done(best); ++k) {
    const double omega =
        merit.typical_velocity() * (1e-3 * context.tolerance + OM * std::sqrt(current.merit));
    const auto diag = problem.delassus.diagonal();
    for (int c = 0; c < n; ++c) {
      const double s = merit.scale(c);
      const auto law = linearise_law(current.impulses[c] / s, s * current.velocities[c],
                                     problem.friction[c], omega);
      c_[c] = law.residual;
      x_[c] = s * law.by_velocity;
      y_[c] = law.by_impulse + Mat3::diagonal(delta);
      d_[c] = y_[c] + s * (x_[c] * diag[c]);
    }
    (void)jacobi_.compute(d_);
    const auto r = gmres_.solve(
        [&](std::span<const double> in, std::span<double> out) {
          jacobi_.apply(triples_view(in), z_);
          for (int c = 0; c < n; ++c) t_[c] = merit.scale(c) * z_[c];
          problem.delassus.multiply(t_, w_);
          auto o = triples(out);
          for (int c = 0; c < n; ++c) o[c] = x_[c] * w_[c] + y_[c] * z_[c];
        },
        flat(c_), eps, (int)M, flat(v_));
    context.report.matvecs += r.iterations;
    ++context.report.iterations;
    jacobi_.apply(v_, z_);
    for (int c = 0; c < n; ++c)
      trial.impulses[c] =
          project_on_cone(current.impulses[c] - merit.scale(c) * z_[c], problem.friction[c]);
    context.evaluate(trial);
    if (V)
      printf("  k %d g %.2e -> %.2e delta %.1e gmres %d %.2f\n", k, current.merit, trial.merit,
             delta, r.iterations, r.reduction);
    delta = trial.merit < current.merit ? std::max(DMIN, delta * DOWN) : delta * UP;
    if (trial.merit < best.merit) best = trial;
    if (trial.merit < REJ * best.merit) std::swap(current, trial);
  }
}

}  // namespace cairn
