#pragma once

#include <iomanip>
#include <ostream>
#include <utility>

#include "geometry/shapes/ellipsoid.hpp"
#include "support/vectors.hpp"

namespace cairn {

/// An ellipsoid by its radii, with formulas of its own to check the narrow phase against.
struct PosedEllipsoid {
  Vec3 centre;
  Vec3 radii;
  Mat3 rotation = Mat3::identity();

  /// Needles, discs and all between, with a longest radius of `size`.
  static PosedEllipsoid drawn(Random& random, double size, double aspect) {
    const double middle = std::pow(aspect, -std::clamp(random.between(-0.5, 1.5), 0.0, 1.0));
    return {{}, size * Vec3{1, middle, 1 / aspect}, random.rotation()};
  }

  [[nodiscard]] Ellipsoid shape() const {
    if (radii == Vec3{radii[0], radii[0], radii[0]}) return Ellipsoid::sphere(centre, radii[0]);
    return Ellipsoid::with_axes(
        centre, rotation * Mat3({radii[0], 0, 0}, {0, radii[1], 0}, {0, 0, radii[2]}));
  }

  [[nodiscard]] Vec3 stretched(const Vec3& v) const {
    return {radii[0] * v[0], radii[1] * v[1], radii[2] * v[2]};
  }

  /// From the centre to the point whose outward normal is n.
  [[nodiscard]] Vec3 arm(const Vec3& n) const {
    return rotation * stretched(normalized(stretched(transpose_times(rotation, n))));
  }

  [[nodiscard]] double extent(const Vec3& n) const {
    return norm(stretched(transpose_times(rotation, n)));
  }

  /// The signed distance to y. The closest point is xᵢ = aᵢ² yᵢ / (aᵢ² + λ), and bisection finds
  /// the λ > −min aᵢ² that puts it on the surface.
  [[nodiscard]] double distance_to(const Vec3& point) const {
    const Vec3 y = transpose_times(rotation, point - centre);
    const Vec3 squares = stretched(radii);
    const auto divided = [&](double lambda) {
      return Vec3{y[0] / (squares[0] + lambda), y[1] / (squares[1] + lambda),
                  y[2] / (squares[2] + lambda)};
    };
    double low = -std::ranges::min(squares.components);
    double high = norm(stretched(y));
    for (int i = 0; i < 48; ++i) {
      const double middle = (low + high) / 2;
      (squared_norm(stretched(divided(middle))) > 1 ? low : high) = middle;
    }
    return high * norm(divided(high));
  }

  friend std::ostream& operator<<(std::ostream& stream, const PosedEllipsoid& e) {
    return stream << std::setprecision(17) << "centre " << e.centre << ", radii " << e.radii
                  << ", rotation " << e.rotation[0] << e.rotation[1] << e.rotation[2] << '\n';
  }
};

/// The least value on [low, high] of a function with one dip, by golden sections.
template <class Function>
double min_value(double low, double high, int sections, Function function) {
  const double part = std::numbers::phi - 1;
  double best = low + part * (high - low);
  double value = function(best);
  for (int i = 0; i < sections; ++i) {  // `best` is nearer to `high`, which may be below `low`
    const double trial = high + part * (low - high);
    const double trial_value = function(trial);
    if (trial_value < value) {
      high = std::exchange(best, trial);
      value = trial_value;
    } else {
      low = std::exchange(high, trial);
    }
  }
  return value;
}

}  // namespace cairn
