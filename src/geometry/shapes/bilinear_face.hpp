#pragma once

#include <array>
#include <cmath>
#include <span>

#include "core/simd/simd.hpp"
#include "geometry/facets.hpp"

namespace cairn {

/// A place in a face's natural coordinates.
template <class Number>
struct FacePlace {
  Number xi{};
  Number eta{};
  Number found{};  ///< positive if there is such a place
};

/// What it takes to find a point over a face. Number is double, or SimdDouble for a pack of faces.
template <class Number>
struct FaceChart {
  Triple<Number> centre;
  Triple<Number> normal;                  ///< the outward unit normal at the centre
  std::array<Triple<Number>, 2> duals{};  ///< the gradients of ξ and η at the centre
  std::array<Number, 2> twist_shares{};   ///< their products with the twist
  Number warp{};                          ///< how far the corners are from the plane there
  Number sides{};                         ///< 3 or 4, or 0 if it has no area

  /// The (ξ, η) under `point`, looking along `normal`. There may be none for a point well outside
  /// the face.
  ///
  /// Without the twist they would be (ξ₀, η₀). Its shares s and t take s w and t w from those,
  /// where w = ξ η, and so w = (ξ₀ − s w) (η₀ − t w).
  [[nodiscard]] [[gnu::always_inline]] FacePlace<Number> place_under(
      const Triple<Number>& point) const {
    const Number flat_xi = dot(duals[0], point - centre);
    const Number flat_eta = dot(duals[1], point - centre);
    const auto [s, t] = twist_shares;
    const Number middle = 1 + s * flat_eta + t * flat_xi;
    const Number discriminant = middle * middle - 4 * s * t * flat_xi * flat_eta;
    const Number zero{};
    const Number divisor = discriminant > 0 ? middle + root(discriminant) : zero;
    const Number product = divisor > 0 ? 2 * flat_xi * flat_eta / divisor : zero;
    return {flat_xi - s * product, flat_eta - t * product, divisor > 0 ? sides : zero};
  }

  /// How far (ξ, η) is beyond each side, in natural coordinates. It is never beyond the fourth side
  /// of a triangle.
  [[nodiscard]] [[gnu::always_inline]] std::array<Number, 4> overhangs(Number xi,
                                                                       Number eta) const {
    constexpr double third = 1.0 / 3;
    const auto has_three = sides == 3;
    return {has_three ? -third - eta : -1 - eta, has_three ? xi + eta - third : xi - 1,
            has_three ? -third - xi : eta - 1, has_three ? Number{} - 1 : -1 - xi};
  }
};

/// x(ξ, η) = centre + ξ along_xi + η along_eta + ξ η twist, for ξ and η in [−1, 1].
/// A triangle has no twist, and its corners weigh ⅓ − ξ − η, ⅓ + ξ and ⅓ + η.
struct BilinearFace : FaceChart<double> {
  Vec3 along_xi, along_eta, twist;
  double unit_area = 0;  ///< of dξ dη at the centre

  BilinearFace() = default;
  BilinearFace(std::span<const Vec3> x, const Facet& n) {
    if (side_count(n) == 3) {
      centre = (x[n[0]] + x[n[1]] + x[n[2]]) / 3;
      along_xi = x[n[1]] - x[n[0]];
      along_eta = x[n[2]] - x[n[0]];
    } else {
      centre = 0.25 * (x[n[0]] + x[n[1]] + x[n[2]] + x[n[3]]);
      along_xi = 0.25 * (x[n[1]] - x[n[0]] + x[n[2]] - x[n[3]]);
      along_eta = 0.25 * (x[n[3]] - x[n[0]] + x[n[2]] - x[n[1]]);
      twist = 0.25 * (x[n[0]] - x[n[1]] + x[n[2]] - x[n[3]]);
    }
    const Vec3 area = cross(along_xi, along_eta);
    unit_area = norm(area);
    const double per_area = unit_area > 0 ? 1 / unit_area : 0;
    sides = unit_area > 0 ? side_count(n) : 0;
    normal = per_area * area;
    duals = {per_area * cross(along_eta, normal), per_area * cross(normal, along_xi)};
    twist_shares = {dot(duals[0], twist), dot(duals[1], twist)};
    warp = std::abs(dot(twist, normal));
  }

  /// The length of a unit of overhang beyond a side.
  [[nodiscard]] double overhang_unit(int side) const {
    const Vec3 along = sides == 3 ? std::array{along_xi, along_eta - along_xi, along_eta}[side]
                                  : std::array{along_xi, along_eta}[side % 2];
    return unit_area / norm(along);
  }

  [[nodiscard]] Vec3 at(double xi, double eta) const {
    return centre + xi * along_xi + eta * (along_eta + xi * twist);
  }

  /// Sets (ξ, η) as place_under() does. False if there is no such place.
  bool locate(const Vec3& point, double& xi, double& eta) const {
    const FacePlace<double> place = place_under(point);
    if (!(place.found > 0)) return false;
    xi = place.xi;
    eta = place.eta;
    return true;
  }
};

}  // namespace cairn
