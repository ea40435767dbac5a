#include "solver/newton/report_pqn.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

namespace cairn {
namespace {

// From the report's Table 1.
constexpr double relative_omega = 1e-3;  ///< ω / γ
constexpr int gmres_restart = 20;

/// The least, mean or largest Wᵢᵢ of all ranks. Collective.
double typical_entry(const Delassus& delassus, DeltaScale scale) {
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

bool ReportPqn::solve(SolveContext& context, Iterate& best, const PqnSettings& settings) {
  step_.begin(context);
  current_ = best;
  next_.impulses.resize(context.problem.size());
  // The reactions are forces, R / h, whose W is h W. In the merit's scaling that is ρ = h.
  const double h = context.problem.time_step;
  const double unit = settings.delta_scale == DeltaScale::absolute
                          ? 1
                          : h * typical_entry(context.problem.delassus, settings.delta_scale);
  NewtonStep::Controls controls{.delta = settings.delta * unit,
                                .omega = std::sqrt(h) * relative_omega * context.tolerance,
                                .reduction = settings.linear_tolerance};

  int products_left = settings.linear_products;
  while (context.report.iterations < context.last_iteration && products_left > 0 &&
         context.has_time()) {
    controls.max_iterations = std::min(settings.linear_iterations, products_left);
    const int products = step_.take(current_, controls, next_.impulses).products;
    products_left -= products;
    context.report.matvecs += products;
    ++context.report.iterations;
    std::swap(current_, next_);
    context.project_and_evaluate(current_);

    if (!std::isfinite(current_.merit)) return false;
    const bool done = context.is_done(current_);
    if (done || current_.error < best.error) best = current_;
    if (done) return true;
  }
  return false;
}

}  // namespace cairn
