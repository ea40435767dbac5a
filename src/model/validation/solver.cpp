#include "model/validation/solver.hpp"

#include <fmt/format.h>

#include <cmath>

#include "constraint/contact_laws.hpp"
#include "core/error.hpp"
#include "model/validation/values.hpp"

namespace cairn {
namespace {

constexpr int max_linear_iterations = 1000;  // GMRES keeps a vector for each

void check_pqn(const PqnSettings& pqn) {
  require_at_least("Solver/PQN/Delta", pqn.delta, 0);
  const std::string tolerance = "Solver/PQN/Linear Tolerance";
  require_at_least(tolerance, pqn.linear_tolerance, 0);
  if (pqn.linear_tolerance >= 1) {
    throw InputError(tolerance, fmt::format("{} asks for no progress", pqn.linear_tolerance),
                     "Give a number below 1");
  }
  require_between("Solver/PQN/Linear Iterations", pqn.linear_iterations, 1, max_linear_iterations);
  require_at_least("Solver/PQN/Linear Products", pqn.linear_products, 1);
}

void require_share(const std::string& path, double value, double most) {
  require_positive(path, value);
  require_between(path, value, 0, most);
}

void check_relaxation(const std::string& path, const RelaxationSettings& relaxation) {
  require_share(path + "/Omega", relaxation.omega, 2);
  require_share(path + "/Lambda", relaxation.lambda, 1);
}

void check_penalty(const SolverSettings& solver) {
  require_at_least("Solver/Penalty/Dashpot", solver.penalty.dashpot, 0);
  require_between("Solver/Penalty/Hertz Power", solver.penalty.hertz_power, 1, 10);
  if (solver.method != SolverMethod::penalty) {
    require_at_least("Solver/Penalty/Spring", solver.penalty.spring, 0);
    return;
  }
  require_positive("Solver/Penalty/Spring", solver.penalty.spring);
  if (solver.model == FrictionModel::coulomb) return;
  throw InputError("Solver/Model", "the penalty law has no convex relaxation",
                   "Use Coulomb, or another Solver/Method");
}

void require_row_laws(const SolverSettings& solver, const std::string& path) {
  if (solver.takes_row_laws()) return;
  throw InputError(path,
                   solver.is_koziara_2017() ? "the report's form of the solver cannot take this"
                                            : "the chosen Solver/Method cannot take this",
                   "Use PQN in its Adaptive form, Gauss-Seidel, SOR, APGD or SPG");
}

void check_method_suits(const SolverSettings& solver, const std::string& path,
                        const ContactLaw& law) {
  if (is_frictionless(solver.method) && law.friction > 0) {
    throw InputError(path + "/Friction",
                     fmt::format("it is {}, and GPMINRES and MPRGP solve only problems without "
                                 "friction",
                                 law.friction),
                     "Choose another Solver/Method, such as PQN or APGD");
  }
  if (law.rolling_friction > 0) require_row_laws(solver, path + "/Rolling Friction");
  if (law.spinning_friction > 0) require_row_laws(solver, path + "/Spinning Friction");
  if (law.crushing_force > 0) require_row_laws(solver, path + "/Crushing Force");
  if (solver.method != SolverMethod::penalty) return;
  if (law.restitution > 0) {
    throw InputError(path + "/Restitution", "under the penalty law the dashpot sets the rebound",
                     "Remove it, or choose another Solver/Method");
  }
  if (law.stiffness > 0 || law.shear_stiffness > 0) {
    throw InputError(path + (law.stiffness > 0 ? "/Stiffness" : "/Shear Stiffness"),
                     "the penalty law has its own spring, Solver/Penalty/Spring",
                     "Remove it, or choose another Solver/Method");
  }
}

}  // namespace

void validate_solver(const SolverSettings& solver) {
  // Any positive tolerance will do: one that cannot be met asks for a fixed count of iterations.
  if (!std::isfinite(solver.tolerance) || solver.tolerance <= 0) {
    require_positive("Solver/Tolerance", solver.tolerance);
  }
  require_at_least("Solver/Maximum Iterations", solver.maximum_iterations, 1);
  check_pqn(solver.pqn);
  require_share("Solver/Diagonal PQN/Theta", solver.diagonal_pqn.theta, 1);
  check_relaxation("Solver/SOR", solver.sor);
  check_relaxation("Solver/Jacobi", solver.jacobi);
  check_penalty(solver);
}

void validate_method_suits_laws(const Model& model) {
  check_method_suits(model.solver, "Contact", ContactLaw::of(model.contact));
  for (const ContactPair& pair : model.contact.pairs) {
    check_method_suits(model.solver, "Contact/Pairs/" + pair.name, ContactLaw::of({}, pair));
  }
  if (!model.joints.empty()) require_row_laws(model.solver, "Joints/" + model.joints.front().name);
}

}  // namespace cairn
