#include "mesh/hexahedron.hpp"

#include <algorithm>
#include <numbers>

#include "core/mat3.hpp"

namespace cairn {
namespace {

constexpr std::array<Vec3, 8> natural_corners{{{-1, -1, -1},
                                               {1, -1, -1},
                                               {1, 1, -1},
                                               {-1, 1, -1},
                                               {-1, -1, 1},
                                               {1, -1, 1},
                                               {1, 1, 1},
                                               {-1, 1, 1}}};

/// Nᵢ = (1 + ξ ξᵢ)(1 + η ηᵢ)(1 + ζ ζᵢ) / 8, with gradients in the natural coordinates.
QuadraturePoint natural_shape_functions(const Vec3& point) {
  QuadraturePoint shape;
  for (int i = 0; i < 8; ++i) {
    const Vec3& corner = natural_corners[i];
    const Vec3 factors{1 + point[0] * corner[0], 1 + point[1] * corner[1],
                       1 + point[2] * corner[2]};
    shape.values[i] = factors[0] * factors[1] * factors[2] / 8;
    shape.gradients[i] =
        Vec3{corner[0] * factors[1] * factors[2], corner[1] * factors[0] * factors[2],
             corner[2] * factors[0] * factors[1]} /
        8;
  }
  return shape;
}

/// J = ∂x/∂ξ. Positions count from the first corner, so a distant origin costs no digits.
Mat3 jacobian(const std::array<Vec3, 8>& corners, const QuadraturePoint& natural) {
  Mat3 sum;
  for (int i = 1; i < 8; ++i) sum += outer(corners[i] - corners[0], natural.gradients[i]);
  return sum;
}

}  // namespace

std::array<QuadraturePoint, 8> gauss_points(const std::array<Vec3, 8>& corners) {
  std::array<QuadraturePoint, 8> points;
  for (int i = 0; i < 8; ++i) {
    points[i] = natural_shape_functions(std::numbers::inv_sqrt3 * natural_corners[i]);
    const Mat3 j = jacobian(corners, points[i]);
    const Mat3 j_inverse = inverse(j);
    points[i].volume = determinant(j);
    for (Vec3& gradient : points[i].gradients) gradient = transpose_times(j_inverse, gradient);
  }
  return points;
}

double hexahedron_volume(const std::array<Vec3, 8>& corners) {
  double volume = 0;
  for (const QuadraturePoint& point : gauss_points(corners)) volume += point.volume;
  return volume;
}

bool is_inverted(const std::array<Vec3, 8>& corners) {
  // det J over the product of its columns' lengths: 1 for a brick, 0 for a flat element.
  const auto shape_quality = [&](const Vec3& point) {
    const Mat3 columns = transposed(jacobian(corners, natural_shape_functions(point)));
    return determinant({normalized(columns[0]), normalized(columns[1]), normalized(columns[2])});
  };
  constexpr double round_off = 1e-10;
  return !std::ranges::all_of(natural_corners, [&](const Vec3& corner) {
    return shape_quality(std::numbers::inv_sqrt3 * corner) > round_off &&
           shape_quality(corner) > -round_off;
  });
}

}  // namespace cairn
