#include "solver/laws/yield_set.hpp"

#include <algorithm>
#include <cmath>

#include "solver/friction_law.hpp"

namespace cairn {
namespace {

/// a · b within each part.
Vec3 part_dots(const Screw& a, const Screw& b) {
  return {a.linear[0] * b.linear[0] + a.linear[1] * b.linear[1],
          a.angular[0] * b.angular[0] + a.angular[1] * b.angular[1], a.angular[2] * b.angular[2]};
}

/// √(‖x‖² + ω²) of each part.
Vec3 part_norms(const Screw& x, double omega = 0) {
  Vec3 norms = part_dots(x, x);
  for (double& part : norms.components) part = std::sqrt(part + omega * omega);
  return norms;
}

/// Each part of x times its factor, beside a new normal component.
Screw with_parts(const Vec3& factors, const Screw& x, double normal) {
  return {{factors[0] * x.linear[0], factors[0] * x.linear[1], normal},
          {factors[1] * x.angular[0], factors[1] * x.angular[1], factors[2] * x.angular[2]}};
}

/// The n that minimises (n − z_N)² + Σ max(0, sᵢ − μᵢ n)², for parts of the lengths sᵢ:
///
///   n = (z_N + Σ μᵢ sᵢ) / (1 + Σ μᵢ²),  over the parts that are cut back, which have sᵢ > μᵢ n.
///
/// A part that is counted wrongly only lowers n, so dropping those that fit ends within three
/// turns.
struct NearestNormal {
  NearestNormal(const Vec3& friction, const Vec3& lengths, double normal) : cut(friction) {
    for (Vec3 before{-1, -1, -1}; cut != before;) {
      before = cut;
      weight = 1 / (1 + squared_norm(cut));
      value = weight * (normal + dot(cut, lengths));
      for (int i = 0; i < 3; ++i) {
        if (lengths[i] <= cut[i] * value) cut[i] = 0;
      }
    }
  }

  Vec3 cut;  ///< μᵢ of those parts, and zero for the others
  double weight = 1;
  double value = 0;
};

/// (x + √(x² + 4 ω²)) / 2, which is max(0, x) at ω = 0, and its slope.
struct SmoothRamp {
  SmoothRamp(double x, double omega) {
    const double hypotenuse = std::sqrt(x * x + 4 * omega * omega);
    value = (x + hypotenuse) / 2;
    slope = value / (hypotenuse + tiny);
  }

  double value = 0;
  double slope = 0;
};

}  // namespace

double YieldSet::dissipation(const Screw& u) const { return dot(friction, part_norms(u)); }

Screw YieldSet::project(const Screw& z) const {
  const Vec3 lengths = part_norms(z);
  const double normal = std::clamp(NearestNormal(friction, lengths, z.linear[2]).value, 0.0, cap);
  Vec3 shrink;
  for (int i = 0; i < 3; ++i) {
    const double radius = friction[i] * normal;
    shrink[i] = lengths[i] > radius ? radius / lengths[i] : 1;
  }
  return with_parts(shrink, z, normal);
}

YieldLaw::YieldLaw(const YieldSet& set, double de_saxce_factor, const Screw& r, const Screw& u,
                   double omega) {
  const Vec3& mu = set.friction;
  const Vec3 speeds = part_norms(u, omega);
  Vec3 rates;
  Screw z = r - u;
  for (int i = 0; i < 3; ++i) {
    z.linear[2] -= de_saxce_factor * mu[i] * (speeds[i] - omega);
    rates[i] = speeds[i] > 0 ? de_saxce_factor * mu[i] / speeds[i] : 0;
  }
  slip_ = with_parts(rates, u, 0);

  const Vec3 lengths = part_norms(z);
  const NearestNormal nearest(mu, lengths, z.linear[2]);
  SmoothRamp normal(nearest.value, omega);
  if (std::isfinite(set.cap)) {
    const SmoothRamp excess(nearest.value - set.cap, omega);
    normal.value = std::max(0.0, normal.value - excess.value);
    normal.slope -= excess.slope;
  }
  normal_slope_ = normal.slope * nearest.weight;
  pull_ = normal_slope_ * nearest.cut;

  // The smoothed min(s, b) is (r₊ − r₋) / 2, with r± = √((s ± b)² + 4 ω²).
  Vec3 inverse_lengths;
  for (int i = 0; i < 3; ++i) {
    const double s = lengths[i];
    const double b = mu[i] * normal.value;
    const double above = std::sqrt((s + b) * (s + b) + 4 * omega * omega) + tiny;
    const double below = std::sqrt((s - b) * (s - b) + 4 * omega * omega) + tiny;
    shrink_[i] = 2 * b / (above + below);
    slope_[i] = ((s + b) / above - (s - b) / below) / 2 - shrink_[i];
    growth_[i] = mu[i] * ((s + b) / above + (s - b) / below) / 2;
    inverse_lengths[i] = s > 0 ? 1 / s : 0;
  }
  directions_ = with_parts(inverse_lengths, z, 0);
  residual_ = r - with_parts(shrink_, z, normal.value);
}

Screw YieldLaw::operator()(const Screw& dr, const Screw& du) const {
  Screw dz = dr - du;
  dz.linear[2] -= dot(slip_.linear, du.linear) + dot(slip_.angular, du.angular);
  Vec3 along = part_dots(directions_, dz);
  const double dn = normal_slope_ * dz.linear[2] + dot(pull_, along);
  for (int i = 0; i < 3; ++i) along[i] = slope_[i] * along[i] + growth_[i] * dn;
  return dr - with_parts(shrink_, dz, dn) - with_parts(along, directions_, 0);
}

}  // namespace cairn
