#include "solver/newton/pqn.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/chunks.hpp"
#include "solver/newton/proximal.hpp"
#include "solver/sweeps/gauss_seidel.hpp"

namespace cairn {
namespace {

// δ stands beside a scaled W whose diagonal is about 1, so these suit any units.
constexpr double first_delta = 0.1;
constexpr double min_delta = 1e-8;

/// ω as a share of the typical residual, so that the smoothing fades as the solve converges.
constexpr double usual_smoothing = 0.05;

/// The contacts change state between iterations, so an accurate linear step would be wasted.
constexpr double linear_reduction = 0.5;
constexpr int shortest_gmres = 10;
constexpr int longest_gmres = 160;

/// The Predictor stops at this multiple of the tolerance, or above the round-off of its numbers.
constexpr double predicted_share = 3;
constexpr double min_predicted_merit = 1e-10;

/// It may make this many sweeps for each iteration that the solve is allowed.
constexpr long long sweeps_an_iteration = 10;

/// After that few contacts change state, so the linear steps are long, and aim at the tolerance.
constexpr double predicted_delta = 0.003;
constexpr double predicted_smoothing = 0.01;
constexpr int predicted_gmres = 30;
constexpr int predicted_iterations = 4;

/// The two then take turns, while each turn cuts the merit to this share.
constexpr double turn_gain = 0.8;

double reduction_after_prediction(const SolveContext& context, double merit) {
  return std::clamp(0.9 * std::sqrt(context.wanted_merit() / merit), 0.08, 0.8);
}

/// Projecting changes the net impulse on a body, which all of its contacts then feel. On a body
/// with many contacts that undoes the step. So a solve that takes longer than this lets its
/// iterates leave the cones, and projects only those that pass the tolerance.
constexpr int projected_iterations = 8;

/// A proximal problem that is solved within the first count of steps could have had a smaller δ.
/// One whose merit does not fall for the second count needs a larger.
constexpr int quick_steps = 3;
constexpr int patience = 8;

/// Newton's method can also cycle between the states of a few contacts, whatever δ is. This many
/// sweeps of Gauss–Seidel then break the cycle.
constexpr int rescue_sweeps = 10;

/// Full steps are usually quicker, though some lead uphill. After this many, they are shortened.
constexpr int line_search_after = 150;

/// Sweeps open a solve while each cuts the merit to this share, which Newton's method cannot beat.
constexpr double sweep_gain = 0.3;

/// A factorisation that costs no more products than this is cheaper than finding out whether GMRES
/// needs it.
constexpr double cheap_factorisation = 200;

/// About the factorisations of a solve, and the products before they are first considered.
constexpr double factorisations_per_solve = 15;
constexpr long long products_before_factorising = 400;

/// W is assembled only after the products have visited this many contacts for each of its blocks.
constexpr long long assembly_cost = 20;

/// Joints make chains, which are very ill-conditioned, and whose factors hardly fill.
constexpr std::size_t mechanism_blocks_per_row = 16;
constexpr double cheap_for_a_mechanism = 30;

constexpr int first_path_patience = 300;

/// How the steps on one proximal problem have gone.
struct Progress {
  int steps = 0;
  int stalled = 0;  ///< the steps since its merit last fell clearly
  double min_merit = std::numeric_limits<double>::infinity();

  void note(double merit) {
    ++steps;
    ++stalled;
    if (merit >= 0.7 * min_merit) return;
    stalled = 0;
    min_merit = merit;
  }
};

}  // namespace

Pqn::Pqn(const Communicator& ranks) : step_(ranks, longest_gmres) {}

void Pqn::solve(SolveContext& context, Iterate& best) {
  factorisation_cost_ = 0;
  next_look_ = products_before_factorising;
  path_patience_ = first_path_patience;
  trial_.impulses.resize(context.problem.size());
  PackedDelassus* packed = nullptr;
  if (context.problem.delassus.is_stored()) {
    solve_assembled(context, best);
  } else if (context.goes_on(best)) {
    const RowLaws* laws = context.problem.laws;
    if (laws == nullptr) packed = context.problem.delassus.packed();
    step_.begin(context, packed);
    if (laws != nullptr && laws->has_bilateral) try_factors(context, best);
  }
  if (!context.goes_on(best)) return;

  const bool is_predicted = packed != nullptr && predict(*packed, predicted_share, context, best);
  projected_newton(context, best, is_predicted);
  // What is left lies deep in a heap, where a product of GMRES costs several sweeps.
  for (bool gains = is_predicted; gains && best.error > context.tolerance;) {
    if (!context.goes_on(best)) return;
    const double before = best.merit;
    projected_newton(context, best, predict(*packed, 1, context, best));
    gains = best.merit < turn_gain * before;
  }
  controls_.reduction = linear_reduction;
  while (context.goes_on(best)) {
    proximal_newton(context, best);
    if (!context.goes_on(best)) return;
    follow_path(context, best);
    current_.assign(best);
  }
}

bool Pqn::predict(PackedDelassus& packed, double share, SolveContext& context, Iterate& best) {
  const double goal = std::max(share * context.tolerance, min_predicted_merit);
  if (best.merit <= goal) return true;
  predictor_.predict(packed, context, best, {goal, sweeps_an_iteration * context.last_iteration},
                     trial_.impulses);
  context.project_and_evaluate(trial_);
  if (!(trial_.merit < best.merit)) return false;
  std::swap(best, trial_);
  return best.merit <= 1000 * goal / share;
}

void Pqn::solve_assembled(SolveContext& context, Iterate& best) {
  current_ = best;
  for (bool gains = true; gains && context.goes_on(best);) {
    const double before = current_.merit;
    sweep_contacts(context, current_, PointFormulation::force_equation, 1);
    best.keep_better(current_);
    gains = current_.merit < sweep_gain * before;
  }
  if (!context.goes_on(best)) return;
  step_.begin(context);
  factorisation_cost_ = step_.analyse();
  if (factorisation_cost_ <= cheap_factorisation) follow_path(context, best);
}

void Pqn::try_factors(SolveContext& context, Iterate& best) {
  const Delassus& delassus = context.problem.delassus;
  const std::size_t blocks = mechanism_blocks_per_row * (context.problem.size() + 1);
  if (delassus.ranks().any(delassus.entries(blocks) == nullptr)) return;
  factorisation_cost_ = step_.analyse();
  if (factorisation_cost_ <= cheap_for_a_mechanism) follow_path(context, best);
}

bool Pqn::should_factorise(const SolveContext& context) {
  const long long products = context.report.matvecs;
  const int size = context.problem.size();
  if (products < next_look_ || context.problem.delassus.ranks().size() > 1) return false;
  // The factors of a heap of n contacts cost about n / 2 products, so a sooner look is wasted.
  if (factorisation_cost_ == 0 && 2 * products >= size) {
    const std::size_t blocks =
        std::min<std::size_t>(products * size / assembly_cost, max_factor_blocks);
    if (context.problem.delassus.entries(blocks) != nullptr) factorisation_cost_ = step_.analyse();
  }
  if (factorisation_cost_ > 0)
    return static_cast<double>(products) >= factorisations_per_solve * factorisation_cost_;
  next_look_ = 2 * products;
  return false;
}

void Pqn::follow_path(SolveContext& context, Iterate& best) {
  path_.solve(context, best, path_patience_);
  // If it gave up, the two take turns, each twice as long as its last.
  next_look_ = 2 * context.report.matvecs + 10LL * path_patience_;
  path_patience_ = std::min(2 * path_patience_, 1 << 20);
}

void Pqn::projected_newton(SolveContext& context, Iterate& best, bool is_predicted) {
  if (!context.goes_on(best)) return;
  current_.assign(best);
  controls_ = {.delta = is_predicted ? predicted_delta : first_delta,
               .reduction = linear_reduction,
               .max_iterations = is_predicted ? predicted_gmres : shortest_gmres};
  const int most = is_predicted ? predicted_iterations : projected_iterations;
  for (int iteration = 0; iteration < most && context.goes_on(best); ++iteration) {
    if (is_predicted) controls_.reduction = reduction_after_prediction(context, current_.merit);
    step(context, current_, is_predicted ? predicted_smoothing : usual_smoothing);
    context.project_and_evaluate(trial_);
    if (trial_.error < best.error && context.is_done(trial_)) return std::swap(best, trial_);
    scale_delta(make_proximal(context, trial_, current_.impulses) < current_.merit ? 0.5 : 4);
    // The way to the solution may lead uphill, so every finite step is taken.
    if (std::isfinite(trial_.merit)) std::swap(current_, trial_);
    best.keep_better(current_);
    if (controls_.delta > 3 * first_delta) return;  // the steps are too rough to follow
  }
}

void Pqn::proximal_newton(SolveContext& context, Iterate& best) {
  controls_.delta = std::min(controls_.delta, first_delta);
  assign_chunks(current_.impulses, centre_);
  closest_.merit = std::numeric_limits<double>::infinity();
  Progress progress;

  for (int iteration = 0; context.goes_on(best) && !should_factorise(context); ++iteration) {
    const bool careful = iteration >= line_search_after;
    if (progress.steps == 0) make_proximal(context, current_, centre_);
    if (!step_towards_proximal(context, careful)) {
      progress.stalled = patience;
    } else if (progress.note(proximal_.merit); proximal_.merit <= current_.merit / 2) {
      const double after_slow_steps = careful ? 0.7 : 1;
      scale_delta(progress.steps <= quick_steps ? 0.5 : after_slow_steps);
      assign_chunks(current_.impulses, centre_);
      progress = {};
    }

    if (current_.error <= context.tolerance) {
      offer_projection(context, current_, trial_, best);
    } else if (current_.merit < closest_.merit) {
      closest_.assign(current_);
    }
    if (progress.stalled < patience) continue;
    if (controls_.delta < first_delta) {
      scale_delta(4);
    } else {
      break_cycle(context, best);
    }
    progress = {};
  }
  if (!context.is_done(best) && closest_.merit < best.merit)
    offer_projection(context, closest_, trial_, best);
}

bool Pqn::step_towards_proximal(SolveContext& context, bool careful) {
  if (careful) controls_.reduction = 0.6 * linear_reduction;
  const double before = proximal_.merit;
  step(context, proximal_, usual_smoothing);
  context.evaluate(trial_);
  make_proximal(context, trial_, centre_);
  // With a large δ a step is short, so one that leads uphill is part of a cycle.
  if (controls_.delta >= first_delta / 8) {
    shorten_step(context, before);
  } else if (careful) {
    shorten_step(context, 3 * before);
  }
  if (!std::isfinite(trial_.merit)) return false;
  std::swap(current_, trial_);
  return true;
}

void Pqn::break_cycle(SolveContext& context, Iterate& best) {
  context.report.fell_back = true;
  sweep_contacts(context, current_, PointFormulation::projected_gradient, rescue_sweeps);
  best.keep_better(current_);
  assign_chunks(current_.impulses, centre_);
  controls_.delta = first_delta;
}

void Pqn::step(SolveContext& context, const Iterate& proximal, double smoothing) {
  const double residual = std::sqrt(std::max(proximal.merit, Merit::round_off));
  controls_.omega = smoothing * residual * context.merit.typical_velocity();
  const Gmres::Result linear = step_.take(proximal, controls_, trial_.impulses);
  context.report.matvecs += linear.iterations;
  ++context.report.iterations;
  if (linear.reduction > 1.2 * controls_.reduction) {
    controls_.max_iterations = std::min(longest_gmres, 2 * controls_.max_iterations);
  }
}

void Pqn::shorten_step(const SolveContext& context, double highest) {
  for (int halving = 0; halving < 4 && proximal_.merit > highest; ++halving) {
    halve_step(context, current_, trial_);
    make_proximal(context, trial_, centre_);
  }
}

double Pqn::make_proximal(const SolveContext& context, const Iterate& iterate,
                          std::span<const Vec3> centre) {
  shift_to_proximal(context.merit, iterate, centre, controls_.delta, proximal_);
  return proximal_.merit = context.merit(proximal_.impulses, proximal_.velocities);
}

void Pqn::scale_delta(double factor) {
  controls_.delta = std::max(factor * controls_.delta, min_delta);
}

}  // namespace cairn
