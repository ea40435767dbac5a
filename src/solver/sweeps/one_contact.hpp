#pragma once

#include "core/mat3.hpp"
#include "solver/friction_law.hpp"
#include "solver/settings.hpp"

namespace cairn {

/// One contact while the others' impulses are held: U = block · R + free.
struct PointProblem {
  Mat3 block;
  Vec3 free;
  Friction<double> friction;

  [[nodiscard]] Vec3 velocity(const Vec3& impulse) const { return block * impulse + free; }

  /// The speed that must be zero under a load: U_N, less μ ‖U_T‖ in the convex model.
  [[nodiscard]] double parting(const Vec3& u) const {
    return friction.de_saxce_factor < friction.mu ? u[2] - friction.mu * tangential_norm(u) : u[2];
  }
};

/// An equation C(R) = 0 for the law, and its derivative, at some R.
struct PointEquation {
  Vec3 residual;
  Mat3 jacobian;
};

/// Hüeber, Stadler and Wohlmuth's form, with d = R − ρ U:
///
///   C_T = max(μ d_N, ‖d_T‖) R_T − μ max(0, d_N) d_T,   C_N = R_N − max(0, d_N)
///
/// Where d_N ≤ 0 or μ = 0 that C_T can vanish for any R_T, so there it is R_T.
[[nodiscard]] PointEquation force_equation(const PointProblem& point, const Vec3& impulse,
                                           double rho);

/// C_ω of linearise_law(), for the velocity ρ U. ω is an impulse.
[[nodiscard]] PointEquation velocity_equation(const PointProblem& point, const Vec3& impulse,
                                              double rho, double omega);

/// The impulse that obeys the law. One that is open or sticks is exact. One that slips is iterated
/// from `guess`, until what is left is small beside the change.
[[nodiscard]] Vec3 solve_one_contact(const PointProblem& point, const Vec3& guess,
                                     PointFormulation formulation);

/// r with its tangential part moved a step against the slip, and then into a disc.
[[nodiscard]] Vec3 step_on_disc(const PointProblem& point, const Vec3& r, double radius);

/// A bound on the largest eigenvalue of a block.
[[nodiscard]] double spectral_bound(const Mat3& block);

}  // namespace cairn
