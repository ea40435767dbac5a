#include "model/parameters/describe.hpp"

namespace cairn {
namespace {

using namespace rules;

constexpr int max_linear_iterations = 1000;  // GMRES keeps a vector for each

/// For the list of a method's own settings. It stays valid when a deck is switched to another.
Rule of_method(const std::string& method) {
  return defaulted().where(is("Method", {method}), is_not("Method", method));
}

void describe_pqn(ParameterVisitor& visit, PqnSettings& pqn) {
  visit.choice("Form", pqn.form, pqn_form_choices, defaulted(),
               "Adaptive is scaled and steered by its progress. Report is Koziara's Algorithm 1 as "
               "printed, with ρ = 1.");
  const Condition report = is("Form", {"Report"});
  visit("Delta", pqn.delta, defaulted(not_negative).where(report), "The regularisation δ.");
  visit.choice("Delta Scale", pqn.delta_scale, delta_scale_choices, defaulted().where(report),
               "Delta is absolute, or a multiple of the least, mean or largest Wᵢᵢ.");
  const Range below_one{.lower = 0,
                        .upper = 1,
                        .excludes_upper = true,
                        .above{"asks for no progress", "Give a number below 1"}};
  visit("Linear Tolerance", pqn.linear_tolerance, defaulted(below_one).where(report),
        "ε, the relative residual at which GMRES stops.");
  visit("Linear Iterations", pqn.linear_iterations,
        defaulted(between(1, max_linear_iterations)).where(report),
        "m, the most iterations of GMRES in one Newton iteration.");
  visit("Linear Products", pqn.linear_products, defaulted(at_least(1)).where(report),
        "The most products with W that GMRES makes in one time step.");
}

void describe_relaxation(ParameterVisitor& visit, RelaxationSettings& relaxation) {
  visit("Omega", relaxation.omega, defaulted(positive_up_to(2)),
        "ω. It is cut where the iteration would be unstable.");
  visit("Lambda", relaxation.lambda, defaulted(positive_up_to(1)), "λ.");
}

void describe_penalty(ParameterVisitor& visit, PenaltySettings& penalty, bool is_chosen) {
  visit("Spring", penalty.spring,
        required(is_chosen ? positive : positive.or_zero(Range::Zero::anywhere)),
        "s in the force s · overlap^m.");
  visit("Dashpot", penalty.dashpot, defaulted(not_negative), "Force per speed of approach.");
  visit("Hertz Power", penalty.hertz_power, defaulted(between(1, 10)), "m. Hertz's law has 1.5.");
}

void describe_methods(ParameterVisitor& visit, SolverSettings& solver) {
  visit.section("PQN", of_method("PQN"), "The method's own settings.",
                [&] { describe_pqn(visit, solver.pqn); });
  visit.section("Diagonal PQN", of_method("Diagonal PQN"), "PQN with one product an iteration.",
                [&] {
                  visit("Theta", solver.diagonal_pqn.theta, defaulted(positive_up_to(1)),
                        "θ, the share of the new step beside the last. It is halved whenever the "
                        "iterates run away.");
                });
  visit.section("Gauss-Seidel", of_method("Gauss-Seidel"), "Each contact is solved in turn.", [&] {
    visit.choice("Formulation", solver.gauss_seidel.formulation, point_choices, defaulted(),
                 "For a contact that slips. The first two iterate a projection, and the last two "
                 "are semismooth Newton methods.");
  });
  const std::string relaxation =
      "R ← λ proj(R − ω η F) + (1 − λ) R, with η = 3 / tr W at each contact.";
  visit.section("SOR", of_method("SOR"), relaxation, [&] {
    describe_relaxation(visit, solver.sor);
    visit.choice("Sweep", solver.sor.symmetric, sweep_choices, defaulted(),
                 "A symmetric sweep goes forwards and then backwards.");
  });
  visit.section("Jacobi", of_method("Jacobi"), relaxation,
                [&] { describe_relaxation(visit, solver.jacobi); });
  visit.section("Penalty", of_method("Penalty").on_restart(must_stay),
                "A spring and a dashpot at each contact.", [&] {
                  describe_penalty(visit, solver.penalty, solver.method == SolverMethod::penalty);
                });
}

}  // namespace

void describe_solver(ParameterVisitor& visit, SolverSettings& solver) {
  // The friction model and the penalty law change what the solution is, and not just the way to it.
  visit.section(
      "Solver", defaulted().on_restart(may_change), "How each step finds the contact impulses.",
      [&] {
        visit.choice("Method", solver.method, method_choices,
                     defaulted().on_restart({.may_change = true, .except = "Penalty"}),
                     "PQN is a projected quasi-Newton method, which needs no settings. GPMINRES "
                     "and MPRGP are for contacts without friction.");
        visit.choice("Model", solver.model, model_choices, defaulted().on_restart(must_stay),
                     "Coulomb is the exact law. Convex is Anitescu's relaxation, in which a "
                     "sliding contact floats by h μ times its speed.");
        // One that cannot be met asks for a fixed count of iterations.
        visit("Tolerance", solver.tolerance,
              defaulted({.lower = 0, .excludes_lower = true, .takes_any_size = true}),
              "The bound on the merit g, a ratio of squares: 1e-8 is a relative residual of 1e-4.");
        visit("Maximum Iterations", solver.maximum_iterations, defaulted(at_least(1)),
              "The method's iterations or sweeps in one step.");
        visit.choice("Bounded Work", solver.bounded_work, yes_or_no, optional(),
                     "Whether PQN may end a step short of the tolerance, once it has done that "
                     "step's share of work. By default it may, unless Tolerance or Maximum "
                     "Iterations is given, or Space is Bodies.");
        visit.choice(
            "Space", solver.space, space_choices, defaulted(),
            "The unknowns of PQN's Newton steps. Automatic chooses by counted work. Bodies "
            "makes each step a direct one, with no sweeps.");
        describe_methods(visit, solver);
      });
}

}  // namespace cairn
