#include "solver/newton/path_following.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "solver/newton/proximal.hpp"

namespace cairn {
namespace {

// All are relative to the scaled problem, so they suit any units.
constexpr double path_first_delta = 0.02;
constexpr double path_min_delta = 1e-10;
constexpr double path_min_omega = 1e-15;

/// A contact that changes its state spoils a step, and the next one mostly mends that. So only a
/// step that multiplies the residual by more than this is shortened.
constexpr double wild_growth = 25;
constexpr int max_halvings = 5;

/// A stage stalls after this many steps that fail to cut its least residual to this share.
constexpr int stalling_steps = 2;
constexpr double clear_gain = 0.6;

}  // namespace

void PathFollowing::solve(SolveContext& context, Iterate& best, int patience) {
  current_ = closest_ = best;
  trial_.impulses.resize(context.problem.size());
  omega_ = 0.7 * std::sqrt(std::clamp(best.merit, Merit::round_off, 1.0));
  delta_ = path_first_delta;
  Stage last = Stage::solved;
  double error_to_beat = best.error / 2;
  int last_gain = context.report.iterations;

  while (context.goes_on(best) && context.report.iterations - last_gain < patience) {
    centre_ = current_.impulses;
    const Stage stage = solve_stage(context, best);
    if (stage == Stage::solved) {
      omega_ = std::max({0.3 * omega_, 0.01 * std::sqrt(current_.merit), path_min_omega});
      // A δ that has just ended a stall is worth keeping.
      delta_ = std::max((last == Stage::stalled ? 0.8 : 0.25) * delta_, path_min_delta);
    } else {
      omega_ = std::min(2 * omega_, 1.0);
      delta_ = std::min(3.5 * delta_, 1.0);
    }
    last = stage;
    if (closest_.error > error_to_beat) continue;
    error_to_beat = closest_.error / 2;
    last_gain = context.report.iterations;
  }
  if (!context.is_done(best) && closest_.error < best.error) {
    offer_projection(context, closest_, trial_, best);
  }
}

PathFollowing::Stage PathFollowing::solve_stage(SolveContext& context, Iterate& best) {
  // GMRES has to supply what the factors lack: the other ranks, and the couples' part in the laws.
  const bool are_exact = context.problem.laws == nullptr;
  const NewtonStep::Controls controls{.delta = delta_,
                                      .omega = omega_ * context.merit.typical_velocity(),
                                      .reduction = 1e-3,
                                      .max_iterations = are_exact ? 10 : 60,
                                      .direct = true};
  double residual = smoothed_residual(context, current_);
  double least = std::numeric_limits<double>::infinity();
  int stalled = 0;
  while (stalled < stalling_steps && context.goes_on(best)) {
    context.report.matvecs += step_.take(proximal_, controls, trial_.impulses).products;
    ++context.report.iterations;
    ++context.report.factorisations;
    context.evaluate(trial_);

    const double highest = wild_growth * residual;
    residual = smoothed_residual(context, trial_);
    for (int halving = 0; halving < max_halvings && !(residual < highest); ++halving) {
      halve_step(context, current_, trial_);
      residual = smoothed_residual(context, trial_);
    }
    if (!(residual < std::max(highest, wild_growth * omega_))) break;
    std::swap(current_, trial_);

    closest_.keep_better(current_);
    if (current_.error <= context.tolerance) offer_projection(context, current_, trial_, best);
    if (residual <= std::max(1.3 * omega_, 0.2 * std::sqrt(current_.merit))) return Stage::solved;
    stalled = residual < clear_gain * least ? 0 : stalled + 1;
    if (stalled == 0) least = residual;
  }
  return Stage::stalled;
}

double PathFollowing::smoothed_residual(const SolveContext& context, const Iterate& iterate) {
  const Merit& merit = context.merit;
  shift_to_proximal(merit, iterate, centre_, delta_, proximal_);
  if (const RowLaws* laws = context.problem.laws) {
    std::vector<Vec3> residual(context.problem.size());
    row_residuals(*laws, merit, proximal_.impulses, proximal_.velocities,
                  omega_ * merit.typical_velocity(), residual);
    const Communicator& ranks = context.problem.delassus.ranks();
    const auto rows = static_cast<double>(ranks.count(context.problem.size()));
    return std::sqrt(global_dot(residual, residual, ranks) / rows) / merit.typical_velocity();
  }
  SimdDouble sum{};
  for (int p = 0; p < pack_count(context.problem.size()); ++p) {
    const Triple<SimdDouble> c =
        linearise_law(merit.inverse_scale(p) * load_pack(proximal_.impulses, p),
                      merit.scale(p) * load_pack(proximal_.velocities, p), merit.friction_pack(p),
                      omega_ * merit.typical_velocity())
            .residual;
    sum += merit.scale(p) > 0 ? dot(c, c) : SimdDouble{};  // the padding has no scale
  }
  return std::sqrt(sum_of(sum) / context.problem.size()) / merit.typical_velocity();
}

}  // namespace cairn
