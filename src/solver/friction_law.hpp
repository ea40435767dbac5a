#pragma once

#include <limits>

#include "core/simd/simd.hpp"
#include "core/vec3.hpp"

namespace cairn {

// Vectors are ordered (T, T, N). A positive R_N pushes the bodies apart, and a positive U_N is a
// speed of parting. The friction cone is K = {‖R_T‖ ≤ μ R_N, R_N ≥ 0}.
// Number is double for one contact, or SimdDouble for a pack of them.

/// Added to a divisor that can be zero only where its dividend is, so that 0 / 0 gives 0.
inline constexpr double tiny = std::numeric_limits<double>::min();

template <class Number>
[[nodiscard]] [[gnu::always_inline]] inline Number tangential_norm(const Triple<Number>& v) {
  return root(v[0] * v[0] + v[1] * v[1]);
}

/// The point of K nearest to r.
///
/// With s = ‖r_T‖ and p = (r_N + μ s) / (1 + μ²), the first case that holds gives:
///   open    p ≤ 0        0
///   stick   s ≤ μ r_N    r
///   slip    otherwise    p (μ r_T / s, 1)
template <class Number>
[[nodiscard]] [[gnu::always_inline]] inline Triple<Number> project_on_cone(const Triple<Number>& r,
                                                                           Number mu) {
  const Number s = tangential_norm(r);
  const Number p = (r[2] + mu * s) / (1 + mu * mu);
  const auto sticks = s <= mu * r[2];
  const Number zero{};
  const Number shrink = p <= 0 ? zero : (sticks ? zero + 1 : mu * p / (s + tiny));
  return {shrink * r[0], shrink * r[1], p <= 0 ? zero : (sticks ? r[2] : p)};
}

/// A contact's friction in either model.
template <class Number>
struct Friction {
  Number mu{};
  Number de_saxce_factor{};  ///< μ for Coulomb's law, and 0 for its convex relaxation

  /// De Saxcé and Feng's F = u + (0, 0, de_saxce_factor ‖u_T‖), which lies in the dual cone at a
  /// solution.
  [[nodiscard]] Triple<Number> modified(const Triple<Number>& u) const {
    return {u[0], u[1], u[2] + de_saxce_factor * tangential_norm(u)};
  }
};

/// C = r − proj_K(r − F). It is zero exactly where the law holds. r and u must be scaled to one
/// unit.
template <class Number>
[[nodiscard]] [[gnu::always_inline]] inline Triple<Number> law_residual(
    const Triple<Number>& r, const Triple<Number>& u, const Friction<Number>& friction) {
  const Triple<Number> f = friction.modified(u);
  const Triple<Number> z = r - f;
  const Triple<Number> c = r - project_on_cone(z, friction.mu);
  // Inside the cone C is F, which the subtraction would lose beside a huge r.
  const auto inside = tangential_norm(z) < friction.mu * z[2];
  return {inside ? f[0] : c[0], inside ? f[1] : c[1], inside ? f[2] : c[2]};
}

/// The derivative of the smoothed residual: dC_ω = dF + Y (dr − dF).
template <class Number>
struct LawJacobian {
  Number slip0{}, slip1{};                          ///< ∂F_N / ∂u_T
  Number y00{}, y11{}, y22{}, y01{}, y02{}, y12{};  ///< the symmetric Y = ∇m_ω

  [[nodiscard]] [[gnu::always_inline]] Triple<Number> operator()(const Triple<Number>& dr,
                                                                 const Triple<Number>& du) const {
    const Triple<Number> df{du[0], du[1], du[2] + slip0 * du[0] + slip1 * du[1]};
    const Triple<Number> dz = dr - df;
    return df + Triple<Number>{dot({y00, y01, y02}, dz), dot({y01, y11, y12}, dz),
                               dot({y02, y12, y22}, dz)};
  }

  /// The columns of dC_ω = X du + Y dr.
  [[nodiscard]] Triple<Number> x_column(int j) const { return (*this)({}, unit(j)); }
  [[nodiscard]] Triple<Number> y_column(int j) const { return (*this)(unit(j), {}); }

  [[nodiscard]] static Triple<Number> unit(int j) {
    Triple<Number> along;
    along[j] += 1;
    return along;
  }
};

template <class Number>
struct LinearisedLaw {
  Triple<Number> residual;
  LawJacobian<Number> jacobian;
};

/// C_ω = F_ω + m_ω(r − F_ω), where m projects on the polar cone of K. ω > 0 has the unit of r and
/// u. See Koziara, "A projected quasi-Newton method for dynamic multibody frictional contact
/// problems", sections 4 and 6.
///
/// m_ω(z) = g₁ (−μ t, −1) + g₂ (t, −μ), where t is the direction of z_T, and g₁ and g₂ smooth the
/// positive parts of the spectral values λ₁ and λ₂.
template <class Number>
[[nodiscard]] [[gnu::always_inline]] inline LinearisedLaw<Number> linearise_law(
    const Triple<Number>& r, const Triple<Number>& u, const Friction<Number>& friction,
    double omega) {
  const Number mu = friction.mu;
  const Number speed = root(u[0] * u[0] + u[1] * u[1] + omega * omega);
  const Triple<Number> f{u[0], u[1], u[2] + friction.de_saxce_factor * (speed - omega)};
  const Triple<Number> z = r - f;

  const Number s = tangential_norm(z);
  const Number shrink = 1 / (1 + mu * mu);
  const Number lambda1 = shrink * (-z[2] - mu * s);
  const Number lambda2 = shrink * (s - mu * z[2]);
  const Number root1 = root(lambda1 * lambda1 + 4 * omega * omega);
  const Number root2 = root(lambda2 * lambda2 + 4 * omega * omega * mu * mu);
  const Number g1 = (root1 + lambda1) / 2;
  const Number g2 = (root2 + lambda2) / 2;

  // Without friction the polar cone is a half-space, and the tangential block is the identity.
  const Number one = Number{} + 1;
  const Number slope1 = g1 / root1;
  const Number slope2 = mu > 0 ? g2 / (root2 + tiny) : one;
  // a = (g₂ − μ g₁) / ‖z_T‖, in a form that holds at z_T = 0 too. There b = a and c = 0.
  const Number a = mu > 0 ? (g2 + mu * g1) / (root2 + mu * root1 + tiny) : one;
  const Number b = shrink * (mu * mu * slope1 + slope2);
  const Number c = shrink * mu * (slope1 - slope2);
  const Number d = shrink * (slope1 + mu * mu * slope2);
  const Triple<Number> t = z / (s + tiny);
  const Number slip = friction.de_saxce_factor / speed;
  return {f + Triple<Number>{a * z[0], a * z[1], -g1 - mu * g2},
          {slip * u[0], slip * u[1], a + (b - a) * t[0] * t[0], a + (b - a) * t[1] * t[1], d,
           (b - a) * t[0] * t[1], c * t[0], c * t[1]}};
}

}  // namespace cairn
