#include "solver/report_pqn.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

namespace cairn {
namespace {

// From the report's Table 1.
constexpr double smoothing = 1e-3;  ///< ω / γ
constexpr int gmres_restart = 20;

/// What δ is a multiple of: 1, or the least, mean or largest Wᵢᵢ of all ranks. Collective.
double delta_unit(const Delassus& delassus, DeltaScale scale) {
  if (scale == DeltaScale::absolute) return 1;
  double least = std::numeric_limits<double>::infinity();
  double largest = 0;
  std::array<double, 2> sums{};
  auto& [total, rows] = sums;
  for (const Mat3& block : delassus.diagonal()) {
    least = std::min({least, block[0][0], block[1][1], block[2][2]});
    largest = std::max({largest, block[0][0], block[1][1], block[2][2]});
    total += trace(block);
    rows += 3;
  }
  if (scale == DeltaScale::least) return -delassus.ranks().max(-least);
  if (scale == DeltaScale::largest) return delassus.ranks().max(largest);
  delassus.ranks().sum_each(sums);
  return total / rows;
}

}  // namespace

ReportPqn::ReportPqn(const Communicator& ranks) : step_(ranks, gmres_restart) {}

bool ReportPqn::solve(SolveContext& context, Iterate& best, const PqnSettings& settings,
                      int most_iterations) {
  step_.begin(context);
  current_ = best;
  next_.impulses.resize(context.problem.size());
  NewtonStep::Controls controls{
      .delta = settings.delta * delta_unit(context.problem.delassus, settings.delta_scale),
      .omega = smoothing * context.tolerance,
      .reduction = settings.linear_tolerance};

  int products_left = settings.linear_products;
  for (int iteration = 0; iteration < most_iterations && products_left > 0; ++iteration) {
    controls.most_iterations = std::min(settings.linear_iterations, products_left);
    const int products = step_.take(current_, controls, next_.impulses).products;
    products_left -= products;
    context.report.matvecs += products;
    ++context.report.iterations;
    std::swap(current_, next_);
    context.project_and_evaluate(current_);

    if (!std::isfinite(current_.merit)) return false;
    const bool done = context.is_done(current_);
    if (done || current_.merit < best.merit) best = current_;
    if (done) return true;
  }
  return false;
}

}  // namespace cairn
