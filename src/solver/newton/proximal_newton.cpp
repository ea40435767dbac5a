#include "solver/newton/proximal_newton.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/algebra/inner_product.hpp"
#include "core/chunks.hpp"

namespace cairn {
namespace {

/// Moves `end` halfway back to `start`, and judges it. U is linear in R, so that takes no product.
void halve_step(const SolveContext& context, const Iterate& start, Iterate& end) {
  for_each_index(std::ssize(end.impulses), min_chunk_doubles, [&](int c) {
    end.impulses[c] = 0.5 * (start.impulses[c] + end.impulses[c]);
    end.velocities[c] = 0.5 * (start.velocities[c] + end.velocities[c]);
  });
  context.judge(end);
}

/// After a stage of the path, by whether it and the one before were solved.
double delta_factor(bool solved, bool last_solved) {
  if (!solved) return tuning::delta_rise;
  return last_solved ? tuning::delta_fall : tuning::wary_delta_fall;
}

}  // namespace

void ProximalNewton::take_step(SolveContext& context, const Iterate& from) {
  // GMRES does not look at the goal, so it gets only the iterations that are left.
  NewtonStep::Controls controls = controls_;
  const double left = (context.goal.effort - context.report.effort) / tuning::gmres_effort;
  controls.max_iterations =
      static_cast<int>(std::min<double>(controls.max_iterations, 2 + std::max(left, 0.0)));
  trial_.impulses.resize(context.problem.size());
  const Gmres::Result linear = step_.take(from, controls, trial_.impulses);
  context.count_newton_step(linear.iterations, linear.products);
  if (controls_.direct) {
    ++context.report.factorisations;
    context.report.effort += step_.factors().effort();
    context.report.in_body_space |= step_.factors().are_in_body_space();
  } else if (linear.reduction > 1.2 * controls_.reduction) {
    controls_.max_iterations = std::min(tuning::longest_gmres, 2 * controls_.max_iterations);
  }
}

void ProximalNewton::make_proximal(const Merit& merit, const Iterate& iterate,
                                   std::span<const Vec3> centre) {
  assign_chunks(iterate.impulses, proximal_.impulses);
  proximal_.velocities.resize(centre.size());
  for_each_index(pack_count(centre.size()), min_threaded_packs, [&](int p) {
    const SimdDouble& inverse_scale = merit.inverse_scale(p);
    const Triple<SimdDouble> change = load_pack(iterate.impulses, p) - load_pack(centre, p);
    store_pack(proximal_.velocities, p,
               load_pack(iterate.velocities, p) +
                   controls_.delta * inverse_scale * inverse_scale * change);
  });
}

void ProximalNewton::offer_projection(SolveContext& context, const Iterate& iterate,
                                      Iterate& best) {
  assign_chunks(iterate.impulses, trial_.impulses);
  context.project_and_evaluate(trial_);
  best.keep_better(trial_);
}

void ProximalNewton::take_projected_steps(SolveContext& context, Iterate& best, bool is_near) {
  if (!context.goes_on(best)) return;
  const tuning::ProjectedSteps steps = is_near ? tuning::from_near : tuning::from_far;
  const Merit& merit = context.merit;
  current_.assign(best);
  controls_ = {
      .delta = steps.delta, .reduction = tuning::rough_reduction, .max_iterations = steps.gmres};
  for (int made = 0; made < steps.most && context.goes_on(best); ++made) {
    if (is_near) {
      controls_.reduction =
          std::clamp(0.9 * std::sqrt(context.wanted_merit() / current_.merit), 0.08, 0.8);
    }
    controls_.omega = steps.smoothing * std::sqrt(std::max(current_.merit, Merit::round_off)) *
                      merit.typical_velocity();
    take_step(context, current_);
    context.project_and_evaluate(trial_);
    if (trial_.error < best.error && context.is_done(trial_)) return std::swap(best, trial_);
    // The proximal merit tells whether the linearisation held. The true one stays level along the
    // null space of W.
    make_proximal(merit, trial_, current_.impulses);
    controls_.delta *= merit(proximal_.impulses, proximal_.velocities) < current_.merit ? 0.5 : 4;
    // The way to the solution may lead uphill, so every finite step is taken.
    if (std::isfinite(trial_.merit)) std::swap(current_, trial_);
    best.keep_better(current_);
    if (controls_.delta > tuning::rough_delta) return;
  }
}

void ProximalNewton::follow_path(SolveContext& context, Iterate& best, bool is_direct, int patience,
                                 const std::function<bool()>& gives_way) {
  current_ = closest_ = best;
  omega_ = tuning::first_smoothing * std::sqrt(std::clamp(best.merit, Merit::round_off, 1.0));
  const tuning::PathSteps steps = is_direct ? tuning::direct_path : tuning::iterative_path;
  controls_ = {.delta = steps.delta,
               .reduction = steps.reduction,
               .max_iterations = tuning::path_gmres,
               .direct = is_direct};
  const double min_delta = is_direct && !step_.factors().are_in_body_space()
                               ? tuning::min_delta
                               : tuning::min_body_space_delta;
  const bool is_redundant = step_.factors().estimate().redundancy > tuning::great_redundancy;
  double floor = is_redundant ? tuning::first_delta_floor : min_delta;
  bool last_solved = true;
  double error_to_beat = best.error / 2;
  int last_gain = context.report.iterations;
  double smoothing = tuning::min_smoothing;
  int jammed = 0;
  int stalls = 0;

  while (context.goes_on(best) && context.report.iterations - last_gain < patience &&
         !gives_way()) {
    centre_ = current_.impulses;
    const double highest = tuning::stalling_growth * std::max(current_.merit, omega_ * omega_);
    const bool solved = solve_stage(context, best) && current_.merit <= highest;
    jammed = solved && current_.merit > tuning::jammed_growth * closest_.merit ? jammed + 1 : 0;
    if (jammed >= tuning::jammed_stages) smoothing *= tuning::omega_fall;
    omega_ = solved ? std::max({tuning::omega_fall * omega_, smoothing * std::sqrt(current_.merit),
                                tuning::min_omega})
                    : std::min(tuning::omega_rise * omega_, 1.0);
    controls_.delta *= delta_factor(solved, last_solved);
    controls_.delta = std::clamp(controls_.delta, floor, 1.0);
    floor = std::max(tuning::floor_fall * floor, min_delta);
    last_solved = solved;
    if (closest_.error > error_to_beat) {
      stalls += static_cast<int>(!solved && closest_.error < tuning::ample_share *
                                                                 context.goal.sufficient_error);
      if (stalls >= tuning::sufficient_stalls) break;
      continue;
    }
    stalls = 0;
    error_to_beat = closest_.error / 2;
    last_gain = context.report.iterations;
  }
  if (!context.is_done(best) && closest_.error < best.error)
    offer_projection(context, closest_, best);
}

bool ProximalNewton::solve_stage(SolveContext& context, Iterate& best) {
  controls_.omega = omega_ * context.merit.typical_velocity();
  double residual = smoothed_residual(context, current_);
  double least = std::numeric_limits<double>::infinity();
  int stalled = 0;
  while (stalled < tuning::stalling_steps && context.goes_on(best)) {
    take_step(context, proximal_);
    context.evaluate(trial_);

    const double highest = tuning::wild_growth * residual;
    const double wanted = controls_.delta > tuning::careful_delta ? residual : highest;
    residual = smoothed_residual(context, trial_);
    for (int halving = 0; halving < tuning::max_halvings && !(residual < wanted); ++halving) {
      halve_step(context, current_, trial_);
      residual = smoothed_residual(context, trial_);
    }
    if (!(residual < std::max(highest, tuning::wild_growth * omega_))) break;
    std::swap(current_, trial_);

    closest_.keep_better(current_);
    if (current_.error <= context.tolerance) offer_projection(context, current_, best);
    if (residual <= std::max(1.3 * omega_, 0.2 * std::sqrt(current_.merit))) return true;
    stalled = residual < tuning::clear_gain * least ? 0 : stalled + 1;
    if (stalled == 0) least = residual;
  }
  return false;
}

double ProximalNewton::smoothed_residual(const SolveContext& context, const Iterate& iterate) {
  const Merit& merit = context.merit;
  make_proximal(merit, iterate, centre_);
  residual_.resize(context.problem.size());
  for_each_index(pack_count(residual_.size()), min_threaded_packs, [&](int p) {
    store_pack(residual_, p,
               linearise_law(merit.inverse_scale(p) * load_pack(proximal_.impulses, p),
                             merit.scale(p) * load_pack(proximal_.velocities, p),
                             merit.friction_pack(p), controls_.omega)
                   .residual);
  });
  row_residuals(merit, proximal_.impulses, proximal_.velocities, controls_.omega, residual_);
  std::array sums{inner_product(residual_, residual_), static_cast<double>(residual_.size())};
  context.problem.delassus.ranks().sum_each(sums);
  return std::sqrt(sums[0] / sums[1]) / merit.typical_velocity();
}

}  // namespace cairn
