#include "model/validation/checks.hpp"

#include <fmt/format.h>

#include "constraint/contact_laws.hpp"
#include "core/error.hpp"
#include "model/parameters/describe.hpp"
#include "model/parameters/range_check.hpp"

namespace cairn {
namespace {

void require_row_laws(const SolverSettings& solver, const std::string& path) {
  if (solver.takes_row_laws()) return;
  throw InputError(
      path,
      solver.is_koziara_2017() ? "the report's form of the solver cannot take this"
                               : "the chosen Solver/Method cannot take this",
      "Use PQN in its Adaptive form, Gauss-Seidel, SOR, Accelerated Sweeps, APGD or SPG");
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
  if (law.interface.is_given()) require_row_laws(solver, path + "/Interface");
  if (law.is_tied) require_row_laws(solver, path + "/Tied");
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
  SolverSettings copy = solver;
  RangeCheck check;
  describe_solver(check, copy);
  if (solver.method != SolverMethod::penalty || solver.model == FrictionModel::coulomb) return;
  throw InputError("Solver/Model", "the penalty law has no convex relaxation",
                   "Use Coulomb, or another Solver/Method");
}

void validate_method_suits_laws(const Model& model) {
  if (model.parallel.split_bodies == SplitChoice::always && !model.solver.takes_split_bodies()) {
    throw InputError(
        "Parallel/Split Bodies", "it is Always, and the chosen solver cannot take a split body",
        "Use PQN in its Adaptive form, with a Space that is not Contacts, or leave this Automatic");
  }
  check_method_suits(model.solver, "Contact", ContactLaw::of(model.contact));
  for (const ContactPair& pair : model.contact.pairs) {
    check_method_suits(model.solver, "Contact/Pairs/" + pair.name, ContactLaw::of({}, pair));
  }
  if (!model.joints.empty()) require_row_laws(model.solver, "Joints/" + model.joints.front().name);
}

}  // namespace cairn
