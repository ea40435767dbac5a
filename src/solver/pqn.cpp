#include "solver/pqn.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "solver/gauss_seidel.hpp"

namespace cairn {
namespace {

// δ stands beside a scaled W whose diagonal is about 1, so these suit any units.
constexpr double first_delta = 0.1;
constexpr double least_delta = 1e-8;
constexpr double greatest_delta = 1e3;

/// ω as a share of the typical residual, so that the smoothing fades as the solve converges.
constexpr double smoothing = 0.05;

/// The contacts change state between iterations, so an accurate linear step would be wasted.
constexpr double linear_reduction = 0.5;
constexpr int shortest_gmres = 10;
constexpr int longest_gmres = 160;

/// Projecting changes the net impulse on a body, which all of its contacts then feel. On a body
/// with many contacts that undoes the step. So a solve that takes longer than this lets its
/// iterates leave the cones, and projects only those that pass the tolerance.
constexpr int projected_iterations = 8;

/// Newton's method can cycle between states of a few contacts. If this many iterations do not halve
/// the merit, this many sweeps of Gauss–Seidel break the cycle.
constexpr int patience = 15;
constexpr int rescue_sweeps = 10;

}  // namespace

Pqn::Pqn(const Communicator& ranks) : step_(ranks, longest_gmres) {}

void Pqn::solve(SolveContext& context, Iterate& best, int most_iterations) {
  step_.begin(context);
  current_ = best;
  trial_.impulses.resize(context.problem.size());
  controls_ = {
      .delta = first_delta, .reduction = linear_reduction, .most_iterations = shortest_gmres};
  double merit_to_halve = best.merit;
  int stalled = 0;

  for (int iteration = 0; iteration < most_iterations && !context.is_done(best); ++iteration) {
    bool in_cones = iteration < projected_iterations;
    advance(context, in_cones);

    if (current_.merit < merit_to_halve / 2 || current_.merit <= context.tolerance) {
      merit_to_halve = current_.merit;
      stalled = 0;
    } else if (++stalled > patience) {
      context.report.fell_back = true;
      current_.merit = std::numeric_limits<double>::infinity();  // so that the sweeps replace it
      gauss_seidel(context, current_, rescue_sweeps);
      stalled = 0;
      in_cones = true;
    }

    if (in_cones) {
      if (current_.merit < best.merit) best = current_;
    } else if (current_.merit <= context.tolerance) {
      trial_ = current_;
      context.project_and_evaluate(trial_);
      if (trial_.merit < best.merit) best = trial_;
    }
  }
}

void Pqn::advance(SolveContext& context, bool project) {
  const double residual = std::sqrt(std::max(current_.merit, Merit::round_off));
  controls_.omega = smoothing * residual * context.merit.typical_velocity();
  const Gmres::Result linear = step_.take(current_, controls_, trial_.impulses);
  if (project) {
    context.project_and_evaluate(trial_);
  } else {
    context.evaluate(trial_);
  }
  context.report.matvecs += linear.products;
  ++context.report.iterations;

  if (linear.reduction > 1.2 * linear_reduction) {
    controls_.most_iterations = std::min(longest_gmres, 2 * controls_.most_iterations);
  }
  const bool trusted = proximal_merit(context) < current_.merit;
  controls_.delta = std::clamp(controls_.delta * (trusted ? 0.5 : 4), least_delta, greatest_delta);
  // The way to the solution may lead uphill, so every finite step is taken.
  if (std::isfinite(trial_.merit)) std::swap(current_, trial_);
}

double Pqn::proximal_merit(const SolveContext& context) {
  const double delta = controls_.delta;
  shifted_velocities_.resize(context.problem.size());
  for (int p = 0; p < pack_count(shifted_velocities_.size()); ++p) {
    const Lanes& inverse_scale = context.merit.inverse_scale(p);
    const Triple<Lanes> change = load_pack(trial_.impulses, p) - load_pack(current_.impulses, p);
    store_pack(shifted_velocities_, p,
               load_pack(trial_.velocities, p) + delta * inverse_scale * inverse_scale * change);
  }
  return context.merit(trial_.impulses, shifted_velocities_);
}

}  // namespace cairn
