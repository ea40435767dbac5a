#pragma once

namespace cairn {

enum class SolverMethod { pqn, gauss_seidel };

struct SolverSettings {
  SolverMethod method = SolverMethod::pqn;

  /// The bound on the merit g, a ratio of squares: 1e-8 is a relative residual of 1e-4.
  double tolerance = 1e-8;

  /// Newton iterations, or Gauss–Seidel sweeps, in one step. PQN's fallback has as many sweeps.
  int maximum_iterations = 1000;
};

}  // namespace cairn
