#include <algorithm>
#include <utility>

#include "solver/convex/bounded_problem.hpp"
#include "solver/convex/frictionless_methods.hpp"

namespace cairn {
namespace {

/// Backtracks along the projected path until the objective falls enough, and moves there. Returns
/// that trial, or an empty one if there is none.
BoundedProblem::Trial search_projected(BoundedProblem& problem,
                                       const BoundedProblem::Vector& direction, double length) {
  for (int halving = 0; halving < 30 && problem.goes_on(); ++halving) {
    const BoundedProblem::Trial trial = problem.try_projected(direction, length);
    if (trial.slope < 0 && trial.change() <= 0.01 * trial.slope) {
      problem.move(1);
      return trial;
    }
    length /= 2;
  }
  return {};
}

/// Steps down the gradient while that changes the loaded set, and gains a share of its best gain.
void project_gradients(BoundedProblem& problem) {
  BoundedProblem::Vector descent(problem.size());
  double best_gain = 0;
  while (problem.goes_on()) {
    for (int c = 0; c < problem.size(); ++c) {
      descent[c] = problem.is_free(c) ? -problem.gradient(c) : std::max(0.0, -problem.gradient(c));
    }
    const double curvature = problem.dot(descent, problem.multiply(descent));
    const double length = curvature > 0 ? problem.dot(descent, descent) / curvature : 1;
    const BoundedProblem::Trial step = search_projected(problem, descent, length);
    best_gain = std::max(best_gain, -step.change());
    if (step.crossings == 0 || -step.change() <= 0.25 * best_gain) return;
  }
}

/// The change of the loaded contacts that leaves their gradient least. It is in the form of
/// conjugate residuals, which has MINRES's iterates where N is semidefinite.
BoundedProblem::Vector minimise_residual(BoundedProblem& problem) {
  constexpr int max_iterations = 200;
  constexpr double enough = 1e-2;    // of the squared residual
  constexpr double sluggish = 0.99;  // the same, in one iteration
  const int size = problem.size();
  BoundedProblem::Vector residual = problem.free_gradient();
  BoundedProblem::Vector change(size);
  BoundedProblem::Vector direction(size);
  BoundedProblem::Vector image(size);  // N direction
  const double first = problem.dot(residual, residual);
  double left = first;
  double last_energy = 1;
  for (int k = 0; k < max_iterations && left > enough * first && problem.goes_on(); ++k) {
    const BoundedProblem::Vector product = problem.multiply(residual);
    const double energy = problem.dot(residual, product);
    if (energy <= 0) break;
    for (int c = 0; c < size; ++c) {
      if (!problem.is_free(c)) continue;
      direction[c] = residual[c] + energy / last_energy * direction[c];
      image[c] = product[c] + energy / last_energy * image[c];
    }
    last_energy = energy;
    const double length = energy / problem.dot(image, image);
    for (int c = 0; c < size; ++c) {
      change[c] -= length * direction[c];
      residual[c] -= length * image[c];
    }
    const double before = std::exchange(left, problem.dot(residual, residual));
    if (left > sluggish * before && k >= 10) break;
  }
  return change;
}

}  // namespace

void gradient_projected_minres(SolveContext& context, Iterate& best) {
  BoundedProblem problem(context, best);
  while (problem.goes_on()) {
    project_gradients(problem);
    const BoundedProblem::Vector change = minimise_residual(problem);
    if (problem.dot(change, change) > 0) search_projected(problem, change, 1);
  }
}

}  // namespace cairn
