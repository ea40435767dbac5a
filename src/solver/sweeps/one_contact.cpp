#include "solver/sweeps/one_contact.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace cairn {
namespace {

constexpr int max_point_iterations = 20;

/// The next sweep changes `free` anyway, so changes this small beside the first are not worth
/// having.
constexpr double negligible_change = 1e-2;

template <class Map>
Vec3 fixed_point_of(const Map& map, const Vec3& guess) {
  Vec3 r = guess;
  for (int iteration = 0; iteration < max_point_iterations; ++iteration) {
    const Vec3 before = r;
    r = map(r);
    if (squared_norm(r - before) <= negligible_change * negligible_change * squared_norm(r - guess))
      break;
  }
  return r;
}

/// R ← proj_K(R − ρ F)
Vec3 by_cone_projection(const PointProblem& point, const Vec3& guess) {
  const double rho = 1 / spectral_bound(point.block);
  const auto project = [&](const Vec3& r) {
    return project_on_cone(r - rho * point.friction.modified(point.velocity(r)), point.friction.mu);
  };
  return fixed_point_of(project, guess);
}

/// In turn, closes the contact exactly, and projects a step against the slip on the disc.
Vec3 by_projected_gradient(const PointProblem& point, const Vec3& guess) {
  // In the convex model U is a true gradient, and the set to project on is the cone.
  if (point.friction.de_saxce_factor < point.friction.mu) return by_cone_projection(point, guess);
  const auto project = [&](Vec3 r) {
    r[2] = std::max(0.0, r[2] - (dot(point.block[2], r) + point.free[2]) / point.block[2][2]);
    return step_on_disc(point, r, point.friction.mu * r[2]);
  };
  return fixed_point_of(project, guess);
}

/// Semismooth Newton iterations. None if they do not settle.
template <class Equation>
std::optional<Vec3> by_newton(const Equation& equation, const Vec3& guess) {
  Vec3 r = guess;
  for (int iteration = 0; iteration < max_point_iterations; ++iteration) {
    const auto [residual, jacobian] = equation(r);
    const Vec3 step = inverse(jacobian) * residual;
    if (!is_finite(step)) break;
    r -= step;
    if (norm(step) <= negligible_change * norm(r - guess) + 1e-15 * norm(r)) return r;
  }
  return std::nullopt;
}

Vec3 solve_slip(const PointProblem& point, const Vec3& guess, PointFormulation formulation) {
  if (formulation == PointFormulation::projected_gradient) {
    return by_projected_gradient(point, guess);
  }
  if (formulation == PointFormulation::de_saxce_feng) return by_cone_projection(point, guess);

  const double rho = 3 / trace(point.block);
  const double omega = 1e-16 * rho * norm(point.free);  // only to keep the divisors from zero
  const auto found = by_newton(
      [&](const Vec3& r) {
        return formulation == PointFormulation::force_equation
                   ? force_equation(point, r, rho)
                   : velocity_equation(point, r, rho, omega);
      },
      guess);
  return found ? project_on_cone(*found, point.friction.mu) : by_projected_gradient(point, guess);
}

}  // namespace

double spectral_bound(const Mat3& block) {
  double gershgorin = 0;
  for (const Vec3& row : block.rows) {
    gershgorin = std::max(gershgorin, std::abs(row[0]) + std::abs(row[1]) + std::abs(row[2]));
  }
  return std::min(gershgorin, frobenius_norm(block));
}

Vec3 step_on_disc(const PointProblem& point, const Vec3& r, double radius) {
  const Mat3& w = point.block;
  const double step = 1 / (std::max(w[0][0], w[1][1]) + std::abs(w[0][1]));
  const Vec3 trial = r - step * point.velocity(r);
  const double length = tangential_norm(trial);
  const double shrink = length > radius ? radius / length : 1;
  return {shrink * trial[0], shrink * trial[1], r[2]};
}

PointEquation force_equation(const PointProblem& point, const Vec3& impulse, double rho) {
  const auto [mu, de_saxce_factor] = point.friction;
  const Vec3 u = point.velocity(impulse);
  Vec3 d = impulse - rho * u;
  d[2] = impulse[2] - rho * point.parting(u);
  if (d[2] <= 0) return {impulse, Mat3::identity()};

  const Mat3 identity = Mat3::identity();
  Mat3 slope = identity - rho * point.block;  // ∂d / ∂R
  slope[2] += (rho * (mu - de_saxce_factor) / (tangential_norm(u) + tiny)) *
              (u[0] * point.block[0] + u[1] * point.block[1]);
  PointEquation equation{{impulse[0], impulse[1], impulse[2] - d[2]},
                         {identity[0], identity[1], identity[2] - slope[2]}};
  if (mu == 0) return equation;

  const double length = tangential_norm(d);
  const bool sticks = length <= mu * d[2];
  const double larger = sticks ? mu * d[2] : length;
  const Vec3 larger_slope = sticks ? mu * slope[2] : (d[0] * slope[0] + d[1] * slope[1]) / length;
  for (int i = 0; i < 2; ++i) {
    equation.residual[i] = larger * impulse[i] - mu * d[2] * d[i];
    equation.jacobian[i] =
        impulse[i] * larger_slope + larger * identity[i] - mu * (d[i] * slope[2] + d[2] * slope[i]);
  }
  return equation;
}

PointEquation velocity_equation(const PointProblem& point, const Vec3& impulse, double rho,
                                double omega) {
  const auto [residual, jacobian] =
      linearise_law(impulse, rho * point.velocity(impulse), point.friction, omega);
  const Mat3 response = rho * transposed(point.block);
  Mat3 columns;
  for (int j = 0; j < 3; ++j) columns[j] = jacobian(Mat3::identity()[j], response[j]);
  return {residual, transposed(columns)};
}

Vec3 solve_one_contact(const PointProblem& point, const Vec3& guess, PointFormulation formulation) {
  if (point.parting(point.free) >= 0) return {};
  const Vec3 stuck = -(inverse(point.block) * point.free);
  if (stuck[2] > 0 && tangential_norm(stuck) <= point.friction.mu * stuck[2]) return stuck;
  return solve_slip(point, guess, formulation);
}

}  // namespace cairn
