#pragma once

#include <cmath>

#include "core/mat3.hpp"

namespace cairn {

// Vectors are ordered (T, T, N). A positive R_N pushes the bodies apart, and a positive U_N is a
// speed of parting. The friction cone is K = {‖R_T‖ ≤ μ R_N, R_N ≥ 0}.

inline double tangential_norm(const Vec3& v) { return std::sqrt(v[0] * v[0] + v[1] * v[1]); }

/// The point of K nearest to r.
[[nodiscard]] inline Vec3 project_on_cone(const Vec3& r, double mu) {
  const double tangential = tangential_norm(r);
  const double along_side = (r[2] + mu * tangential) / (1 + mu * mu);
  if (along_side <= 0) return {};
  if (tangential <= mu * r[2]) return r;
  const double shrink = mu * along_side / tangential;
  return {shrink * r[0], shrink * r[1], along_side};
}

/// C = r − proj_K(r − F), with De Saxcé and Feng's F = u + (0, 0, μ ‖u_T‖). It is zero exactly
/// where the Signorini–Coulomb law holds. r and u must be scaled to one unit.
[[nodiscard]] inline Vec3 law_residual(const Vec3& r, const Vec3& u, double mu) {
  return r - project_on_cone(r - u - Vec3{0, 0, mu * tangential_norm(u)}, mu);
}

/// The smoothed residual and its derivative: dC_ω = by_velocity · du + by_impulse · dr.
struct LinearisedLaw {
  Vec3 residual;
  Mat3 by_velocity;
  Mat3 by_impulse;
};

/// C_ω = F_ω + m_ω(r − F_ω), where m projects on the polar cone of K, and max(0, λ) is smoothed to
/// (λ + √(λ² + 4ω²)) / 2. See Koziara, "A projected quasi-Newton method for dynamic multibody
/// frictional contact problems", sections 4 and 6. ω > 0 has the unit of r and u.
[[nodiscard]] LinearisedLaw linearise_law(const Vec3& r, const Vec3& u, double mu, double omega);

}  // namespace cairn
