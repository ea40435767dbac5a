#include "solver/convex/gradient_methods.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <utility>

namespace cairn {
namespace {

/// to = proj_K(R − length ρ U), evaluated. Collective.
void take_gradient_step(SolveContext& context, const Iterate& from, double length, Iterate& to) {
  for (int p = 0; p < pack_count(context.problem.size()); ++p) {
    const SimdDouble& scale = context.merit.scale(p);
    store_pack(
        to.impulses, p,
        load_pack(from.impulses, p) - length * scale * scale * load_pack(from.velocities, p));
  }
  context.project_and_evaluate(to);
  ++context.report.iterations;
}

/// to = from + weight (to − from), for the impulses and their velocities.
void blend(const Iterate& from, double weight, Iterate& to) {
  for (std::size_t c = 0; c < to.impulses.size(); ++c) {
    to.impulses[c] = from.impulses[c] + weight * (to.impulses[c] - from.impulses[c]);
    to.velocities[c] = from.velocities[c] + weight * (to.velocities[c] - from.velocities[c]);
  }
}

/// Sums over a step s of the impulses, which changes the velocities by y = W s.
struct StepProducts {
  double slope = 0;      ///< s · U at its start
  double curvature = 0;  ///< s · y
  double length = 0;     ///< s · s / ρ
  double response = 0;   ///< ρ y · y
  double momentum = 0;   ///< s · (its end − `last`) / ρ
};

StepProducts products_of(const SolveContext& context, const Iterate& from, const Iterate& to,
                         const Iterate& last) {
  std::array<SimdDouble, 5> lanes{};
  for (int p = 0; p < pack_count(context.problem.size()); ++p) {
    const SimdDouble rho = context.merit.scale(p) * context.merit.scale(p);
    const SimdDouble inverse_rho = context.merit.inverse_scale(p) * context.merit.inverse_scale(p);
    const Triple<SimdDouble> end = load_pack(to.impulses, p);
    const Triple<SimdDouble> u = load_pack(from.velocities, p);
    const Triple<SimdDouble> s = end - load_pack(from.impulses, p);
    const Triple<SimdDouble> y = load_pack(to.velocities, p) - u;
    lanes[0] += dot(s, u);
    lanes[1] += dot(s, y);
    lanes[2] += inverse_rho * dot(s, s);
    lanes[3] += rho * dot(y, y);
    lanes[4] += inverse_rho * dot(s, end - load_pack(last.impulses, p));
  }
  std::array<double, 5> sums{};
  std::ranges::transform(lanes, sums.begin(), [](const SimdDouble& one) { return sum_of(one); });
  context.problem.delassus.ranks().sum_each(sums);
  return {sums[0], sums[1], sums[2], sums[3], sums[4]};
}

}  // namespace

void accelerated_gradient(SolveContext& context, Iterate& best) {
  Iterate current = best;
  Iterate ahead = best;
  Iterate next = best;
  double lipschitz = 2;  // of the scaled W, whose diagonal is about 1
  double theta = 1;
  while (context.goes_on(best)) {
    take_gradient_step(context, ahead, 1 / lipschitz, next);
    best.keep_better(next);
    const StepProducts step = products_of(context, ahead, next, current);
    if (step.curvature > lipschitz * step.length) {
      lipschitz *= 2;
      continue;
    }
    lipschitz = std::max(0.97 * lipschitz, 0.1);

    // The step is the projected gradient, so this is the restart test of O'Donoghue and Candès.
    if (step.momentum < 0) theta = 1;
    const double next_theta = theta * (std::sqrt(theta * theta + 4) - theta) / 2;
    const double beta = theta * (1 - theta) / (theta * theta + next_theta);
    theta = next_theta;
    std::swap(ahead, current);
    std::swap(current, next);
    blend(current, -beta, ahead);
  }
}

void spectral_gradient(SolveContext& context, Iterate& best) {
  constexpr std::size_t memory = 10;
  constexpr double sufficient_decrease = 1e-4;
  constexpr double longest = 1e9;
  Iterate current = best;
  Iterate next = best;
  // The last objectives, above the current one. Their own values would cancel near the solution.
  std::deque<double> heights{0};
  double length = 0.5;
  for (bool odd = true; context.goes_on(best); odd = !odd) {
    take_gradient_step(context, current, length, next);
    best.keep_better(next);
    const StepProducts step = products_of(context, current, next, current);
    // The projection makes this bound hold, where round-off in the slope itself might not.
    const double slope = std::min(step.slope, -step.length / length);
    double change = slope + step.curvature / 2;
    if (change > std::ranges::max(heights) + sufficient_decrease * slope) {
      const double share = -slope / step.curvature;  // the least of the parabola
      blend(current, share, next);
      change = share * slope / 2;
    }
    std::swap(current, next);
    for (double& height : heights) height -= change;
    heights.push_back(0);
    if (heights.size() > memory) heights.pop_front();

    const double spectral = odd ? step.length / step.curvature : step.curvature / step.response;
    length = step.curvature > 0 ? std::clamp(spectral, 1 / longest, longest) : 1;
  }
}

}  // namespace cairn
