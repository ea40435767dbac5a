#include "solver/contact_solver.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/chunks.hpp"
#include "solver/convex/fixed_point.hpp"
#include "solver/convex/frictionless_methods.hpp"
#include "solver/convex/gradient_methods.hpp"
#include "solver/convex/interior_point.hpp"
#include "solver/laws/shifted_problem.hpp"
#include "solver/newton/diagonal_pqn.hpp"
#include "solver/newton/pqn.hpp"
#include "solver/newton/report_pqn.hpp"
#include "solver/packed/accelerated_sweeps.hpp"
#include "solver/sweeps/gauss_seidel.hpp"
#include "solver/sweeps/penalty.hpp"
#include "solver/sweeps/relaxation.hpp"

namespace cairn {

/// The methods that have memory to keep. None takes any until it is used.
struct ContactSolver::Methods {
  Methods(const Communicator& ranks, SolverSpace space)
      : pqn(ranks, space), report_pqn(ranks), interior_point(ranks) {}

  Pqn pqn;
  ReportPqn report_pqn;
  InteriorPoint interior_point;
  Predictor predictor;
};

ContactSolver::ContactSolver(const SolverSettings& settings, const Communicator& ranks,
                             SolveGoal goal)
    : settings_(settings),
      goal_(std::move(goal)),
      methods_(std::make_unique<Methods>(ranks, settings.space)) {}

ContactSolver::~ContactSolver() = default;

SolveReport ContactSolver::solve(const ContactProblem& problem, std::span<Vec3> impulses,
                                 std::optional<std::span<const Vec3>> forecast) {
  if (!problem.bonds && !problem.preloads) return solve_unshifted(problem, impulses, forecast);
  const ShiftedProblem shifted(problem);
  std::vector<Vec3> shifted_forecast;
  if (forecast) {
    shifted_forecast.assign(forecast->begin(), forecast->end());
    shifted.shift(shifted_forecast, 1);
    forecast = shifted_forecast;
  }
  shifted.shift(impulses, 1);
  SolveReport report = solve_unshifted(shifted.problem(), impulses, forecast);
  shifted.shift(impulses, -1);
  ++report.matvecs;
  ++report.work[SolverStage::start].products;
  return report;
}

SolveReport ContactSolver::solve_unshifted(const ContactProblem& problem, std::span<Vec3> impulses,
                                           std::optional<std::span<const Vec3>> forecast) {
  SolveContext context{
      .problem = problem,
      .merit = merit_,
      .tolerance = settings_.tolerance,
      .form = settings_.is_koziara_2017() ? PqnForm::koziara_2017 : PqnForm::adaptive,
      .last_iteration = settings_.maximum_iterations,
      .goal = goal_};
  const bool is_penalty = settings_.method == SolverMethod::penalty;
  const bool is_split = problem.delassus.acts_on_split_body();
  context.in_stage(SolverStage::start, [&] {
    merit_.reset(problem, context.form, settings_.model);
    assign_chunks(impulses, best_.impulses);
    if (is_split ? merit_.all_open() : !is_penalty) start(context, forecast);
  });
  if (is_split && !merit_.all_open()) {
    methods_->pqn.solve_split(context, best_);
  } else if (is_penalty || (!merit_.all_open() && std::isfinite(best_.merit))) {
    if (settings_.method == SolverMethod::pqn && context.form == PqnForm::adaptive) {
      iterate_pqn(context);
    } else {
      context.in_stage(SolverStage::reference, [&] { iterate_reference(context, impulses); });
    }
  }

  copy_chunks(best_.impulses, impulses);
  context.report.merit = best_.merit;
  context.report.error = best_.error;
  context.report.residual_speed = merit_.residual_speed(best_.merit);
  context.report.converged = best_.error <= settings_.tolerance;
  return context.report;
}

void ContactSolver::start(SolveContext& context, std::optional<std::span<const Vec3>> forecast) {
  if (merit_.all_open()) {
    std::ranges::fill(best_.impulses, Vec3{});
    assign_chunks(context.problem.free_velocity, best_.velocities);
    best_.merit = best_.error = 0;
    return;
  }
  context.project_and_evaluate(best_);
  const bool is_exact = best_.merit <= Merit::round_off && best_.error <= context.tolerance;
  if (context.form == PqnForm::adaptive && forecast && !is_exact) {
    assign_chunks(*forecast, rival_.impulses);
    context.project_and_evaluate(rival_);
    if (rival_.merit < best_.merit) std::swap(best_, rival_);
  }
  context.first_merit = best_.merit;
}

void ContactSolver::iterate_reference(SolveContext& context, std::span<Vec3> spare) {
  switch (settings_.method) {
    case SolverMethod::gauss_seidel:
      return gauss_seidel(context, best_, settings_.gauss_seidel.formulation);
    case SolverMethod::diagonal_pqn:
      return diagonal_pqn(context, best_, settings_.diagonal_pqn);
    case SolverMethod::accelerated_sweeps:
      accelerated_sweeps(methods_->predictor, context, best_, rival_);
      [[fallthrough]];
    case SolverMethod::sor:
      return successive_over_relaxation(context, best_, settings_.sor, spare);
    case SolverMethod::jacobi:
      return projected_jacobi(context, best_, settings_.jacobi);
    case SolverMethod::apgd:
      return solve_by_convex_method(context, best_, accelerated_gradient);
    case SolverMethod::spg:
      return solve_by_convex_method(context, best_, spectral_gradient);
    case SolverMethod::gpminres:
      return gradient_projected_minres(context, best_);
    case SolverMethod::mprgp:
      return modified_proportioning(context, best_);
    case SolverMethod::interior_point:
      if (!context.goes_on(best_)) return;
      methods_->interior_point.begin(context.problem.delassus);
      return solve_by_convex_method(context, best_, [&](SolveContext& convex, Iterate& iterate) {
        methods_->interior_point.solve(convex, iterate);
      });
    case SolverMethod::penalty:
      return solve_penalty(context, best_, settings_.penalty);
    case SolverMethod::pqn:
      if (!methods_->report_pqn.solve(context, best_, settings_.pqn)) fall_back(context);
  }
}

void ContactSolver::iterate_pqn(SolveContext& context) {
  context.goal.seconds = 0.9 * goal_.seconds;  // the rest is the fallback's
  methods_->pqn.solve(context, best_);
  context.goal.seconds = goal_.seconds;
  if (best_.error > std::max(settings_.tolerance, goal_.sufficient_error) && context.has_time())
    context.in_stage(SolverStage::fallback, [&] { fall_back(context); });
}

void ContactSolver::fall_back(SolveContext& context) {
  context.report.fell_back = true;
  const int made = context.report.iterations;
  context.last_iteration =
      made + std::min(settings_.maximum_iterations, std::numeric_limits<int>::max() - made);
  gauss_seidel(context, best_, PointFormulation::projected_gradient);
}

}  // namespace cairn
