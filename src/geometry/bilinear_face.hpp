#pragma once

#include <array>
#include <cmath>
#include <span>

#include "geometry/facets.hpp"

namespace cairn {

/// x(ξ, η) = centre + ξ along_xi + η along_eta + ξ η twist, for ξ and η in [−1, 1].
/// A triangle has no twist, and its corners weigh ⅓ − ξ − η, ⅓ + ξ and ⅓ + η.
struct BilinearFace {
  Vec3 centre, along_xi, along_eta, twist;
  Vec3 normal;      ///< the outward unit normal at the centre
  double warp = 0;  ///< how far the corners are from the plane through the centre
  bool is_triangle = false;

  BilinearFace() = default;
  BilinearFace(std::span<const Vec3> x, const Facet& n) : is_triangle(side_count(n) == 3) {
    if (is_triangle) {
      centre = (x[n[0]] + x[n[1]] + x[n[2]]) / 3;
      along_xi = x[n[1]] - x[n[0]];
      along_eta = x[n[2]] - x[n[0]];
    } else {
      centre = 0.25 * (x[n[0]] + x[n[1]] + x[n[2]] + x[n[3]]);
      along_xi = 0.25 * (x[n[1]] - x[n[0]] + x[n[2]] - x[n[3]]);
      along_eta = 0.25 * (x[n[3]] - x[n[0]] + x[n[2]] - x[n[1]]);
      twist = 0.25 * (x[n[0]] - x[n[1]] + x[n[2]] - x[n[3]]);
    }
    normal = normalized(cross(along_xi, along_eta));
    warp = std::abs(dot(twist, normal));
  }

  /// How far (ξ, η) is beyond each side, in natural coordinates. It is never beyond the fourth side
  /// of a triangle.
  [[nodiscard]] std::array<double, 4> overhangs(double xi, double eta) const {
    constexpr double third = 1.0 / 3;
    if (is_triangle) return {-third - eta, xi + eta - third, -third - xi, -1};
    return {-1 - eta, xi - 1, eta - 1, -1 - xi};
  }

  /// The length of a unit of overhang beyond a side.
  [[nodiscard]] double overhang_unit(int side) const {
    const Vec3 along = is_triangle ? std::array{along_xi, along_eta - along_xi, along_eta}[side]
                                   : std::array{along_xi, along_eta}[side % 2];
    return dot(normal, cross(along_xi, along_eta)) / norm(along);
  }

  [[nodiscard]] Vec3 at(double xi, double eta) const {
    return centre + xi * along_xi + eta * (along_eta + xi * twist);
  }

  /// Newton's method for the (ξ, η) under `point`, looking along `normal`. False if it fails,
  /// as it may for a point well outside the face.
  bool locate(const Vec3& point, double& xi, double& eta) const {
    for (int iteration = 0; iteration < 10; ++iteration) {
      const Vec3 d_xi = along_xi + eta * twist;
      const Vec3 d_eta = along_eta + xi * twist;
      const Vec3 turned = cross(normal, point - at(xi, eta));
      const double area = dot(normal, cross(d_xi, d_eta));
      if (area <= 0) return false;
      const double step_xi = dot(turned, d_eta) / area;
      const double step_eta = -dot(turned, d_xi) / area;
      xi += step_xi;
      eta += step_eta;
      // The step leaves an error of exactly step_xi · step_eta · twist.
      const double leftover = step_xi * step_eta;
      if (leftover * leftover * squared_norm(twist) < 1e-20 * area) return true;
    }
    return false;
  }
};

}  // namespace cairn
