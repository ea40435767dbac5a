#include "solver/sweeps/relaxation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "core/chunks.hpp"
#include "solver/sweeps/one_contact.hpp"
#include "solver/sweeps/relaxer.hpp"
#include "solver/sweeps/row_sweep.hpp"
#include "solver/sweeps/sweep.hpp"

namespace cairn {
namespace {

/// A3 holds while λ ω η W is below 2.
constexpr double stability_limit = 1.9;

Vec3 relax(const Vec3& impulse, const Vec3& velocity, const Friction<double>& friction, double step,
           double lambda) {
  const Vec3 target = project_on_cone(impulse - step * friction.modified(velocity), friction.mu);
  return impulse + lambda * (target - impulse);
}

/// ΔR · W ΔR / ΔR · η⁻¹ ΔR, for the step between two iterates. Collective.
double curvature_between(const SolveContext& context, const Iterate& from, const Iterate& to) {
  std::array<double, 2> sums{};
  for (int c = 0; c < context.problem.size(); ++c) {
    const Vec3 change = to.impulses[c] - from.impulses[c];
    sums[0] += dot(change, to.velocities[c] - from.velocities[c]);
    sums[1] += squared_norm(change) / context.merit.rho(c);
  }
  context.problem.delassus.ranks().sum_each(sums);
  return sums[0] / (sums[1] + tiny);
}

/// The sweeps after which the error, falling as it has since the last look, would pass.
int sweeps_to_pass(const SolveContext& context, double error, double before, int sweeps_since) {
  constexpr int max_growth = 16;
  const int made = context.report.iterations;
  const double most = std::min(1.0 * max_growth * made, 1.0 * context.last_iteration - made);
  const double rate = std::log(before / error) / sweeps_since;
  if (!(error > context.tolerance)) return 1;
  const double wanted = rate > 0 ? std::ceil(std::log(error / context.tolerance) / rate) : most;
  return static_cast<int>(std::max(1.0, std::min(wanted, most)));
}

/// A look at the merit costs as much as several of its sweeps, so there are few. The iterates take
/// the place of `best`, and only the best impulses are kept beside them.
void relax_with(Relaxer& relaxer, SolveContext& context, Iterate& best, bool symmetric,
                std::span<Vec3> kept_impulses) {
  Iterate kept{{}, {}, best.merit, best.error};
  copy_chunks(best.impulses, kept_impulses);
  // No sweep of a pile cuts the error more than about threefold.
  const double fewest = std::log(best.error / context.tolerance) / std::log(3.0);
  const int most = context.last_iteration - context.report.iterations;
  for (auto sweeps = static_cast<int>(std::clamp(fewest, 1.0, 1.0 * most));
       context.goes_on(kept);) {
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      relaxer.sweep(false);
      if (symmetric) relaxer.sweep(true);
    }
    context.report.iterations += sweeps;
    context.report.matvecs += (symmetric ? 2LL : 1LL) * sweeps;
    const double before = best.error;
    relaxer.read_impulses(best.impulses);
    context.project_and_evaluate(best);
    if (best.error < kept.error) {
      copy_chunks(best.impulses, kept_impulses);
      kept.merit = best.merit;
      kept.error = best.error;
    }
    sweeps = sweeps_to_pass(context, best.error, before, sweeps);
  }
  if (best.error <= kept.error) return;
  std::ranges::copy(kept_impulses, best.impulses.begin());
  context.evaluate(best);
}

}  // namespace

double relaxation_step(const RelaxationSettings& settings, const Mat3& block, double beside) {
  return std::min(settings.omega * 3 / trace(block),
                  stability_limit / (settings.lambda * (spectral_bound(block) + beside)));
}

void successive_over_relaxation(SolveContext& context, Iterate& best,
                                const RelaxationSettings& settings, std::span<Vec3> spare) {
  if (!context.goes_on(best)) return;
  const ContactProblem& problem = context.problem;
  if (problem.laws != nullptr) {
    const RowSweep rows(context, settings);
    return sweep_until_done(context, best, settings.symmetric,
                            [&](int row, Iterate& iterate) { rows.visit(row, iterate); });
  }
  std::vector<double> steps(problem.size());
  const bool is_alone = problem.delassus.ranks().size() == 1;
  const auto blocks = problem.delassus.diagonal();
  for_each_index(
      problem.size(), is_alone ? min_threaded_packs * simd_width : problem.size() + 1, [&](int c) {
        const Mat3 block = is_alone ? blocks[c] : problem.delassus.sweep_block(c);
        steps[c] =
            settings.by_normal ? settings.omega / block[2][2] : relaxation_step(settings, block);
      });
  if (Relaxer* relaxer =
          problem.delassus.relaxer({best.impulses, best.velocities, problem.friction, steps,
                                    context.merit.de_saxce_factor(), settings.lambda})) {
    steps = std::vector<double>();
    return relax_with(*relaxer, context, best, settings.symmetric, spare);
  }
  const auto update = [&](int c, const Vec3& impulse, const Vec3& velocity) {
    return relax(impulse, velocity, context.merit.friction(c), steps[c], settings.lambda);
  };
  sweep_until_done(context, best, settings.symmetric, [&](int c, Iterate& iterate) {
    visit_contact(problem.delassus, c, iterate, update);
  });
}

void projected_jacobi(SolveContext& context, Iterate& best, const RelaxationSettings& settings) {
  double omega = settings.omega;
  Iterate current = best;
  Iterate next = best;
  while (context.goes_on(best)) {
    for (int c = 0; c < context.problem.size(); ++c) {
      next.impulses[c] =
          relax(current.impulses[c], current.velocities[c], context.merit.friction(c),
                omega * context.merit.rho(c), settings.lambda);
    }
    context.evaluate(next);
    ++context.report.iterations;
    // At round-off the curvature is noise.
    if (next.merit > Merit::round_off &&
        settings.lambda * omega * curvature_between(context, current, next) > stability_limit) {
      omega /= 2;
      continue;
    }
    std::swap(current, next);
    best.keep_better(current);
  }
}

}  // namespace cairn
