#pragma once

#include <cmath>

#include "core/mat3.hpp"
#include "geometry/bounding_box.hpp"

namespace cairn {

/// The points centre + A u with ‖u‖ ≤ 1.
struct Ellipsoid {
  Vec3 centre{};
  Mat3 spread{};      ///< A Aᵀ
  double radius = 0;  ///< positive only for a sphere, which then gets the closed forms

  static Ellipsoid sphere(const Vec3& centre, double radius) {
    return {centre, Mat3::diagonal(radius * radius), radius};
  }
  static Ellipsoid with_axes(const Vec3& centre, const Mat3& axes) {
    return {centre, axes * transposed(axes)};
  }

  /// How far it reaches from its centre along the unit vector `direction`.
  [[nodiscard]] double extent(const Vec3& direction) const {
    return radius > 0 ? radius : std::sqrt(dot(direction, spread * direction));
  }

  /// From its centre to its furthest point along the unit vector `direction`.
  [[nodiscard]] Vec3 arm(const Vec3& direction) const {
    return radius > 0 ? radius * direction : (spread * direction) / extent(direction);
  }

  [[nodiscard]] BoundingBox bounds() const {
    const Vec3 half{std::sqrt(spread[0][0]), std::sqrt(spread[1][1]), std::sqrt(spread[2][2])};
    return {centre - half, centre + half};
  }
};

/// Enough to come within 0.1% of even a triple root.
inline constexpr int eigenvalue_iterations = 24;

/// A lower bound on the least eigenvalue of a spread Q, which is the shortest radius squared.
/// Newton's method on det(Q − λ I) rises to it from 0.
inline double min_eigenvalue_bound(const Mat3& spread, int iterations = eigenvalue_iterations) {
  double bound = 0;
  for (int i = 0; i < iterations; ++i) {
    const Mat3 shifted = spread - Mat3::diagonal(bound);
    const Mat3 minors = cofactors(shifted);
    const double value = dot(shifted[0], minors[0]);
    if (value <= 0 || trace(minors) <= 0) break;
    const double step = value / trace(minors);
    bound += step;
    if (step < 1e-4 * bound) break;  // any closer, round-off could jump past a double root
  }
  return bound;
}

}  // namespace cairn
