#include "solver/convex/interior_point.hpp"

#include <algorithm>
#include <cmath>

#include "solver/convex/gradient_methods.hpp"
#include "solver/convex/lorentz_cone.hpp"

namespace cairn {
namespace {

constexpr int interior_restart = 100;
constexpr int max_interior_products = 1000;
constexpr double interior_reduction = 1e-6;

/// Beside the scaled W. It keeps the factors finite along the null space of W.
constexpr double interior_delta = 1e-12;

/// The share of the way to the cones' boundaries that a step may go.
constexpr double boldness = 0.9;

/// Below this merit the iterates are so near the cones' boundaries that round-off may stall them.
constexpr double rounding_merit = 1e-12;
constexpr int max_idle_iterations = 5;

/// The products that one factorisation may cost.
constexpr double affordable_products = 5000;

constexpr Vec3 times(const Vec3& a, const Vec3& b) {
  return {a[0] * b[0], a[1] * b[1], a[2] * b[2]};
}

/// v itself if it is at least `depth` inside the cone, or else moved up the axis until it is.
Vec3 deepened(const Vec3& v, double depth) {
  return {v[0], v[1], std::max(v[2], tangential_norm(v) + depth)};
}

/// A projection reaches a boundary exactly, which a barrier cannot.
void finish_by_projections(SolveContext& context, Iterate& best) {
  constexpr int steps = 100;
  const int last = context.last_iteration;
  context.last_iteration =
      context.report.iterations + std::min(steps, last - context.report.iterations);
  accelerated_gradient(context, best);
  context.last_iteration = last;
}

}  // namespace

InteriorPoint::InteriorPoint(const Communicator& ranks) : gmres_(ranks, interior_restart) {}

void InteriorPoint::begin(const Delassus& delassus) {
  const BlockMatrix* entries = delassus.entries(max_factor_blocks);
  // In products of two blocks. The law, and GMRES's own sums, count for each contact.
  has_factors_ = entries != nullptr && factors_.analyse(*entries) &&
                 factors_.updates() <=
                     affordable_products *
                         (static_cast<double>(entries->blocks.size()) + 12.0 * entries->rows());
}

void InteriorPoint::solve(SolveContext& context, Iterate& best) {
  double gap = std::sqrt(best.merit);
  while (context.goes_on(best)) {
    start_near(context, best, std::min(gap, 1.0));
    double least = current_.merit;
    for (int idle = 0; idle < max_idle_iterations && context.goes_on(best) && iterate(context);) {
      best.keep_better(current_);
      idle = current_.merit < least / 2 || least > rounding_merit ? 0 : idle + 1;
      if (idle == 0) least = current_.merit;
    }
    if (best.merit < rounding_merit) finish_by_projections(context, best);
    // Round-off ended that path. Each new one starts elsewhere, as the same would end the same.
    gap = gap < 1 ? 10 * gap : std::sqrt(best.merit) * (1 + 1e-3 * context.report.iterations);
  }
}

void InteriorPoint::start_near(SolveContext& context, const Iterate& iterate, double gap) {
  const int size = context.problem.size();
  for (auto* array : {&scales_, &x_, &y_, &dx_, &dy_}) array->resize(size);
  scalings_.resize(size);
  barriers_.resize(size);
  const double depth = std::max(gap, 1e-12) * context.merit.typical_velocity();
  for (int c = 0; c < size; ++c) {
    const double mu = context.problem.friction[c];
    const double root = std::sqrt(context.merit.rho(c));
    const Vec3& r = iterate.impulses[c];
    scales_[c] = root * Vec3{mu, mu, 1};
    x_[c] = deepened(Vec3{r[0] / (mu + tiny), r[1] / (mu + tiny), r[2]} / root, depth);
    y_[c] = deepened(times(scales_[c], iterate.velocities[c]), depth);
  }
  evaluate(context);
}

void InteriorPoint::evaluate(SolveContext& context) {
  current_.impulses.resize(x_.size());
  std::ranges::transform(scales_, x_, current_.impulses.begin(), times);
  context.evaluate(current_);
}

bool InteriorPoint::iterate(SolveContext& context) {
  const Communicator& ranks = context.problem.delassus.ranks();
  const int size = context.problem.size();
  ++context.report.iterations;
  bool is_inside = true;
  for (int c = 0; c < size; ++c) {
    scalings_[c] = lorentz::scaling(x_[c], y_[c]);
    is_inside = is_inside && std::isfinite(frobenius_norm(scalings_[c]));
  }
  if (ranks.any(!is_inside)) return false;
  factorise(context);

  std::vector<Vec3> targets(size);
  for (int c = 0; c < size; ++c) {
    const Vec3 lambda = scalings_[c] * x_[c];
    targets[c] = -lorentz::product(lambda, lambda);
  }
  find_direction(context, targets);

  // The further the predictor can go, the less the corrector needs to return to the central path.
  const double centring = std::pow(1 - std::min(1.0, longest_step(ranks)), 3);
  const double gap = global_dot(x_, y_, ranks) / static_cast<double>(ranks.count(size));
  for (int c = 0; c < size; ++c) {
    const Vec3 scaled_dx = scalings_[c] * dx_[c];
    const Vec3 scaled_dy = -(scalings_[c] * x_[c]) - scaled_dx;
    targets[c] += centring * gap * lorentz::identity - lorentz::product(scaled_dx, scaled_dy);
  }
  find_direction(context, targets);

  const double length = std::min(1.0, boldness * longest_step(ranks));
  for (int c = 0; c < size; ++c) {
    x_[c] += length * dx_[c];
    y_[c] += length * dy_[c];
  }
  evaluate(context);
  return length > 1e-6 && std::isfinite(current_.merit);
}

void InteriorPoint::factorise(SolveContext& context) {
  const int size = context.problem.size();
  std::vector<Mat3> left(size);
  for (int c = 0; c < size; ++c) {
    barriers_[c] = scalings_[c] * scalings_[c] + Mat3::diagonal(interior_delta);
    left[c] = Mat3::diagonal(scales_[c]);
  }
  if (has_factors_) {
    ++context.report.factorisations;
    factors_.factorise({.left = left, .right = scales_, .added = barriers_});
    return;
  }
  const auto diagonal = context.problem.delassus.diagonal();
  for (int c = 0; c < size; ++c) left[c] = left[c] * diagonal[c] * left[c] + barriers_[c];
  jacobi_.compute(left);
}

void InteriorPoint::find_direction(SolveContext& context, const std::vector<Vec3>& targets) {
  const int size = context.problem.size();
  std::vector<Vec3> rhs(size);
  for (int c = 0; c < size; ++c) {
    dy_[c] = times(scales_[c], current_.velocities[c]) - y_[c];
    const Vec3 wanted = scalings_[c] * lorentz::quotient(targets[c], scalings_[c] * x_[c]);
    rhs[c] = wanted - dy_[c];
  }

  std::vector<Vec3> impulses(size);
  std::vector<Vec3> velocities;
  const auto precondition = [&](std::span<const Vec3> v) {
    return has_factors_ ? factors_.solve(v) : jacobi_.apply(v);
  };
  const auto respond = [&](std::span<const Vec3> dx) {  // velocities = S W S dx
    std::ranges::transform(scales_, dx, impulses.begin(), times);
    context.multiply(impulses, velocities);
    std::ranges::transform(scales_, velocities, velocities.begin(), times);
  };
  gmres_.solve(
      [&](std::span<const double> v, std::span<double> product) {
        const auto dx = precondition(triples_view(v));
        respond(dx);
        for (int c = 0; c < size; ++c) triples(product)[c] = velocities[c] + barriers_[c] * dx[c];
      },
      flat_view(rhs), interior_reduction, max_interior_products, flat(dx_));
  std::ranges::copy(precondition(dx_), dx_.begin());
  respond(dx_);
  for (int c = 0; c < size; ++c) dy_[c] += velocities[c];
}

double InteriorPoint::longest_step(const Communicator& ranks) const {
  double longest = 2;
  for (std::size_t c = 0; c < x_.size(); ++c) {
    longest = std::min({longest, lorentz::room(x_[c], dx_[c]), lorentz::room(y_[c], dy_[c])});
  }
  return -ranks.max(-longest);
}

}  // namespace cairn
