#include "solver/friction_law.hpp"

namespace cairn {
namespace {

struct Projection {
  Vec3 value;
  Mat3 gradient;
};

/// m_ω(z) = g₁ u₁ + g₂ u₂, with the spectral vectors u₁ = (−μ t, −1) and u₂ = (t, −μ), where t is
/// the direction of z_T, and gᵢ smooths the positive part of the spectral value λᵢ.
Projection smooth_polar_projection(const Vec3& z, double mu, double omega) {
  const double tangential = tangential_norm(z);
  const double shrink = 1 / (1 + mu * mu);
  const double lambda1 = shrink * (-z[2] - mu * tangential);
  const double root1 = std::sqrt(lambda1 * lambda1 + 4 * omega * omega);
  const double g1 = (root1 + lambda1) / 2;
  const double slope1 = g1 / root1;
  // Without friction the polar cone is a half-space, and the formulas below would give 0 / 0.
  if (mu == 0) return {{z[0], z[1], -g1}, {{1, 0, 0}, {0, 1, 0}, {0, 0, slope1}}};

  const double lambda2 = shrink * (tangential - mu * z[2]);
  const double root2 = std::sqrt(lambda2 * lambda2 + 4 * mu * mu * omega * omega);
  const double g2 = (root2 + lambda2) / 2;
  const double slope2 = g2 / root2;

  // a = (g₂ − μ g₁) / ‖z_T‖, in a form that holds at z_T = 0 too. There b = a and c = 0.
  const double a = (g2 + mu * g1) / (root2 + mu * root1);
  const double b = shrink * (mu * mu * slope1 + slope2);
  const double c = shrink * mu * (slope1 - slope2);
  const double d = shrink * (slope1 + mu * mu * slope2);
  const Vec3 t = tangential > 0 ? Vec3{z[0], z[1], 0} / tangential : Vec3{};
  return {{a * z[0], a * z[1], -g1 - mu * g2},
          {{a + (b - a) * t[0] * t[0], (b - a) * t[0] * t[1], c * t[0]},
           {(b - a) * t[0] * t[1], a + (b - a) * t[1] * t[1], c * t[1]},
           {c * t[0], c * t[1], d}}};
}

}  // namespace

LinearisedLaw linearise_law(const Vec3& r, const Vec3& u, double mu, double omega) {
  const double speed = std::sqrt(u[0] * u[0] + u[1] * u[1] + omega * omega);
  const Vec3 f{u[0], u[1], u[2] + mu * (speed - omega)};
  const Vec3 f_by_slip = (mu / speed) * Vec3{u[0], u[1], 0};  // ∂F_N / ∂u_T
  const Projection m = smooth_polar_projection(r - f, mu, omega);

  Mat3 by_velocity = Mat3::identity() - m.gradient;
  for (Vec3& row : by_velocity.rows) row += row[2] * f_by_slip;
  return {f + m.value, by_velocity, m.gradient};
}

}  // namespace cairn
