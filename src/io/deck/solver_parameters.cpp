#include "io/deck/solver_parameters.hpp"

#include "io/deck/declarations.hpp"

namespace cairn {
namespace {

using namespace declarations;
using Teuchos::ParameterList;

constexpr std::array method_choices{
    Choice<SolverMethod>{"PQN", SolverMethod::pqn},
    Choice<SolverMethod>{"Diagonal PQN", SolverMethod::diagonal_pqn},
    Choice<SolverMethod>{"Gauss-Seidel", SolverMethod::gauss_seidel},
    Choice<SolverMethod>{"SOR", SolverMethod::sor},
    Choice<SolverMethod>{"Accelerated Sweeps", SolverMethod::accelerated_sweeps},
    Choice<SolverMethod>{"Jacobi", SolverMethod::jacobi},
    Choice<SolverMethod>{"APGD", SolverMethod::apgd},
    Choice<SolverMethod>{"SPG", SolverMethod::spg},
    Choice<SolverMethod>{"GPMINRES", SolverMethod::gpminres},
    Choice<SolverMethod>{"MPRGP", SolverMethod::mprgp},
    Choice<SolverMethod>{"Interior Point", SolverMethod::interior_point},
    Choice<SolverMethod>{"Penalty", SolverMethod::penalty}};

constexpr std::array model_choices{Choice<FrictionModel>{"Coulomb", FrictionModel::coulomb},
                                   Choice<FrictionModel>{"Convex", FrictionModel::convex}};

constexpr std::array pqn_form_choices{Choice<PqnForm>{"Adaptive", PqnForm::adaptive},
                                      Choice<PqnForm>{"Report", PqnForm::koziara_2017}};

constexpr std::array delta_scale_choices{Choice<DeltaScale>{"Absolute", DeltaScale::absolute},
                                         Choice<DeltaScale>{"Least", DeltaScale::least},
                                         Choice<DeltaScale>{"Mean", DeltaScale::mean},
                                         Choice<DeltaScale>{"Largest", DeltaScale::largest}};

constexpr std::array point_choices{
    Choice<PointFormulation>{"Projected Gradient", PointFormulation::projected_gradient},
    Choice<PointFormulation>{"De Saxce-Feng", PointFormulation::de_saxce_feng},
    Choice<PointFormulation>{"Force Equation", PointFormulation::force_equation},
    Choice<PointFormulation>{"Velocity Equation", PointFormulation::velocity_equation}};

/// Whether a sweep is symmetric.
constexpr std::array sweep_choices{Choice<bool>{"Forward", false}, Choice<bool>{"Symmetric", true}};

Rule number_or(double fallback) { return {EntryKind::number, text(fallback)}; }
Rule integer_or(int fallback) { return {EntryKind::integer, std::to_string(fallback)}; }

/// The list of a method's own settings. It stays valid when a deck is switched to another method.
ParameterList& declare_method(ParameterList& solver, const std::string& method,
                              const std::string& meaning) {
  const Condition other{.names{"Method"}, .values{method}, .negated = true};
  return declare_list(solver, method, where(is("Method", {method}), {EntryKind::list, ""}, other),
                      meaning);
}

void declare_pqn(ParameterList& solver) {
  auto& valid = declare_method(solver, "PQN", "The method's own settings.");
  const PqnSettings defaults;
  declare(valid, "Form", choice_of(pqn_form_choices, defaults.form),
          "Adaptive is scaled and steered by its progress. Report is Koziara's Algorithm 1 as "
          "printed, with ρ = 1.");
  const Condition report = is("Form", {"Report"});
  declare(valid, "Delta", where(report, number_or(defaults.delta)),
          "The regularisation δ; 0 or more.");
  declare(valid, "Delta Scale", where(report, choice_of(delta_scale_choices, defaults.delta_scale)),
          "Delta is absolute, or a multiple of the least, mean or largest Wᵢᵢ.");
  declare(valid, "Linear Tolerance", where(report, number_or(defaults.linear_tolerance)),
          "ε, the relative residual at which GMRES stops; 0 or more, and below 1.");
  declare(valid, "Linear Iterations", where(report, integer_or(defaults.linear_iterations)),
          "m, the most iterations of GMRES in one Newton iteration; from 1 to 1000.");
  declare(valid, "Linear Products", where(report, integer_or(defaults.linear_products)),
          "The most products with W that GMRES makes in one time step; at least 1.");
}

ParameterList& declare_relaxation(ParameterList& solver, const std::string& method) {
  auto& valid = declare_method(
      solver, method, "R ← λ proj(R − ω η F) + (1 − λ) R, with η = 3 / tr W at each contact.");
  const RelaxationSettings defaults;
  declare(valid, "Omega", number_or(defaults.omega),
          "ω; above 0 and at most 2. It is cut where the iteration would be unstable.");
  declare(valid, "Lambda", number_or(defaults.lambda), "λ; above 0 and at most 1.");
  return valid;
}

void declare_penalty(ParameterList& solver) {
  auto& valid = declare_method(solver, "Penalty", "A spring and a dashpot at each contact.");
  const PenaltySettings defaults;
  declare(valid, "Spring", {EntryKind::number}, "s in the force s · overlap^m; positive.");
  declare(valid, "Dashpot", number_or(defaults.dashpot), "Force per speed of approach; 0 or more.");
  declare(valid, "Hertz Power", number_or(defaults.hertz_power),
          "m; from 1 to 10. Hertz's law has 1.5.");
}

template <class Enum, std::size_t size>
Enum chosen(const ParameterList& list, const std::string& name,
            const std::array<Choice<Enum>, size>& choices) {
  return choice_value(choices, list.get<std::string>(name));
}

PqnSettings read_pqn(const ParameterList& list) {
  const PqnForm form = chosen(list, "Form", pqn_form_choices);
  if (form != PqnForm::koziara_2017) return {.form = form};
  return {.form = form,
          .delta = list.get<double>("Delta"),
          .delta_scale = chosen(list, "Delta Scale", delta_scale_choices),
          .linear_tolerance = list.get<double>("Linear Tolerance"),
          .linear_iterations = list.get<int>("Linear Iterations"),
          .linear_products = list.get<int>("Linear Products")};
}

GaussSeidelSettings read_gauss_seidel(const ParameterList& list) {
  return {chosen(list, "Formulation", point_choices)};
}

DiagonalPqnSettings read_diagonal_pqn(const ParameterList& list) {
  return {list.get<double>("Theta")};
}

RelaxationSettings read_relaxation(const ParameterList& list) {
  return {list.get<double>("Omega"), list.get<double>("Lambda"),
          list.isParameter("Sweep") && chosen(list, "Sweep", sweep_choices)};
}

PenaltySettings read_penalty(const ParameterList& list) {
  return {list.get<double>("Spring"), list.get<double>("Dashpot"), list.get<double>("Hertz Power")};
}

template <class Settings>
Settings read_if_given(const ParameterList& solver, const std::string& method,
                       Settings (*read)(const ParameterList&)) {
  return solver.isSublist(method) ? read(solver.sublist(method)) : Settings{};
}

}  // namespace

void declare_solver(ParameterList& deck) {
  auto& valid = declare_section(deck, "Solver", "How each step finds the contact impulses.");
  const SolverSettings defaults;
  declare(valid, "Method", choice_of(method_choices, defaults.method),
          "PQN is a projected quasi-Newton method, which needs no settings. GPMINRES and MPRGP are "
          "for contacts without friction.");
  declare(valid, "Model", choice_of(model_choices, defaults.model),
          "Coulomb is the exact law. Convex is Anitescu's relaxation, in which a sliding contact "
          "floats by h μ times its speed.");
  declare(valid, "Tolerance", number_or(defaults.tolerance),
          "The bound on the merit g, a ratio of squares: 1e-8 is a relative residual of 1e-4.");
  declare(valid, "Maximum Iterations", integer_or(defaults.maximum_iterations),
          "The method's iterations or sweeps in one step; at least 1.");
  declare_pqn(valid);
  declare(declare_method(valid, "Diagonal PQN", "PQN with one product an iteration."), "Theta",
          number_or(defaults.diagonal_pqn.theta),
          "θ, the share of the new step beside the last; above 0 and at most 1. It is halved "
          "whenever the iterates run away.");
  declare(declare_method(valid, "Gauss-Seidel", "Each contact is solved in turn."), "Formulation",
          choice_of(point_choices, defaults.gauss_seidel.formulation),
          "For a contact that slips. The first two iterate a projection, and the last two are "
          "semismooth Newton methods.");
  declare(declare_relaxation(valid, "SOR"), "Sweep",
          choice_of(sweep_choices, defaults.sor.symmetric),
          "A symmetric sweep goes forwards and then backwards.");
  declare_relaxation(valid, "Jacobi");
  declare_penalty(valid);
}

SolverSettings read_solver(const ParameterList& list) {
  return {.method = chosen(list, "Method", method_choices),
          .tolerance = list.get<double>("Tolerance"),
          .maximum_iterations = list.get<int>("Maximum Iterations"),
          .pqn = read_if_given(list, "PQN", read_pqn),
          .model = chosen(list, "Model", model_choices),
          .gauss_seidel = read_if_given(list, "Gauss-Seidel", read_gauss_seidel),
          .diagonal_pqn = read_if_given(list, "Diagonal PQN", read_diagonal_pqn),
          .sor = read_if_given(list, "SOR", read_relaxation),
          .jacobi = read_if_given(list, "Jacobi", read_relaxation),
          .penalty = read_if_given(list, "Penalty", read_penalty)};
}

}  // namespace cairn
