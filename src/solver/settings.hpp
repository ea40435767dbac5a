#pragma once

namespace cairn {

enum class SolverMethod { pqn, gauss_seidel };

enum class PqnForm {
  adaptive,  ///< scaled, and steered by its progress; it needs no settings
  report,    ///< Koziara's Algorithm 1 as printed
};

/// What δ is relative to: nothing, or the least, mean or largest entry on the diagonal of W.
enum class DeltaScale { absolute, least, mean, largest };

/// The numbers are for the report's form only, and start as its Table 1.
struct PqnSettings {
  PqnForm form = PqnForm::adaptive;
  double delta = 0;
  DeltaScale delta_scale = DeltaScale::absolute;
  double linear_tolerance = 0.25;  ///< ε
  int linear_iterations = 10;      ///< m
  int linear_products = 100000;    ///< the bound on GMRES's products with W in one solve
};

struct SolverSettings {
  SolverMethod method = SolverMethod::pqn;

  /// The bound on the merit g, a ratio of squares: 1e-8 is a relative residual of 1e-4.
  double tolerance = 1e-8;

  /// Newton iterations, or Gauss–Seidel sweeps, in one step. PQN's fallback has as many sweeps.
  int maximum_iterations = 1000;
  PqnSettings pqn{};
};

}  // namespace cairn
