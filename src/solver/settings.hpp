#pragma once

#include <optional>

namespace cairn {

enum class SolverMethod {
  pqn,
  gauss_seidel,
  diagonal_pqn,
  sor,
  jacobi,
  apgd,
  spg,
  gpminres,
  mprgp,
  interior_point,
  penalty,
  accelerated_sweeps
};

/// Whether the method solves only problems without friction.
[[nodiscard]] constexpr bool is_frictionless(SolverMethod method) {
  return method == SolverMethod::gpminres || method == SolverMethod::mprgp;
}

enum class FrictionModel {
  coulomb,
  convex  ///< Anitescu's relaxation, in which a sliding contact parts at μ ‖U_T‖
};

enum class PqnForm {
  adaptive,              ///< scaled, and steered by its progress; it needs no settings
  koziara_2017,          ///< Algorithm 1 of Koziara's report, as printed
  report = koziara_2017  ///< its earlier name
};

/// The unknowns for which PQN's Newton steps are solved.
enum class SolverSpace { automatic, contacts, bodies };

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

/// How Gauss–Seidel finds the impulse of one contact that slips.
enum class PointFormulation {
  projected_gradient,
  de_saxce_feng,
  force_equation,
  velocity_equation
};

struct GaussSeidelSettings {
  PointFormulation formulation = PointFormulation::projected_gradient;
};

struct DiagonalPqnSettings {
  double theta = 0.25;  ///< the share of the new step beside the last, in (0, 1]
};

/// Of R ← λ proj_K(R − ω η F) + (1 − λ) R.
struct RelaxationSettings {
  double omega = 1;
  double lambda = 1;
  bool symmetric = false;  ///< SOR sweeps forwards and then backwards
  bool by_normal = false;  ///< SOR has η = 1 / W_NN, which suits only problems without friction
};

/// The normal force is spring · overlap^hertz_power − dashpot · (speed of parting).
struct PenaltySettings {
  double spring = 0;
  double dashpot = 0;
  double hertz_power = 1;
};

struct SolverSettings {
  SolverMethod method = SolverMethod::pqn;

  /// The bound on the merit g, a ratio of squares: 1e-8 is a relative residual of 1e-4.
  double tolerance = 1e-8;

  /// The method's iterations or sweeps in one step. PQN's fallback has as many sweeps.
  int maximum_iterations = 1000;
  PqnSettings pqn{};
  FrictionModel model = FrictionModel::coulomb;
  GaussSeidelSettings gauss_seidel{};
  DiagonalPqnSettings diagonal_pqn{};
  RelaxationSettings sor{};
  RelaxationSettings jacobi{};
  PenaltySettings penalty{};
  SolverSpace space = SolverSpace::automatic;

  /// Whether PQN may end a step of a simulation short of the tolerance, once it has done that
  /// step's share of work. By default it may, if the tolerance and the count are as above.
  std::optional<bool> bounded_work{};

  [[nodiscard]] constexpr bool bounds_work() const {
    const SolverSettings usual;
    return method == SolverMethod::pqn && !is_koziara_2017() &&
           bounded_work.value_or(tolerance == usual.tolerance &&
                                 maximum_iterations == usual.maximum_iterations &&
                                 space != SolverSpace::bodies);
  }

  /// Whether the method can take bodies that are split among the ranks.
  [[nodiscard]] constexpr bool takes_split_bodies() const {
    return method == SolverMethod::pqn && !is_koziara_2017() && space != SolverSpace::contacts;
  }

  /// Whether the method suits a fixed count of sweeps.
  [[nodiscard]] constexpr bool sweeps() const {
    return method == SolverMethod::sor || method == SolverMethod::accelerated_sweeps;
  }

  /// Whether the method can take couples, caps and joints, beside Coulomb's cones.
  [[nodiscard]] constexpr bool takes_row_laws() const {
    return !is_koziara_2017() &&
           (method == SolverMethod::pqn || method == SolverMethod::gauss_seidel || sweeps() ||
            method == SolverMethod::apgd || method == SolverMethod::spg);
  }

  /// Whether the method is one of the two in Koziara's report, with that report's merit.
  [[nodiscard]] constexpr bool is_koziara_2017() const {
    return pqn.form == PqnForm::koziara_2017 &&
           (method == SolverMethod::pqn || method == SolverMethod::gauss_seidel);
  }
  /// Its earlier name.
  [[nodiscard]] constexpr bool follows_report() const { return is_koziara_2017(); }
};

}  // namespace cairn
