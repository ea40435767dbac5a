#include "io/results/pictures/principal_axes.hpp"

#include <algorithm>
#include <cmath>

#include "core/rotation.hpp"

namespace cairn {
namespace {

/// Above the round-off that a long run leaves in a rotation, and below what a float can show.
constexpr double tolerance = 1e-10;

/// Convergence is quadratic, and takes about four.
constexpr int max_sweeps = 20;

/// Makes a and b orthogonal by the least plane rotation, which keeps a aᵀ + b bᵀ. Returns whether
/// they needed it.
bool orthogonalise(Vec3& a, Vec3& b) {
  const double aa = squared_norm(a);
  const double bb = squared_norm(b);
  const double ab = dot(a, b);
  if (std::abs(ab) <= tolerance * std::sqrt(aa * bb)) return false;
  const double cotangent = (bb - aa) / (2 * ab);  // of twice the angle
  const double tangent =
      std::copysign(1.0, cotangent) / (std::abs(cotangent) + std::sqrt(1 + cotangent * cotangent));
  const double cosine = 1 / std::sqrt(1 + tangent * tangent);
  const Vec3 turned = cosine * (a - tangent * b);
  b = cosine * (b + tangent * a);
  a = turned;
  return true;
}

}  // namespace

PrincipalAxes principal_axes(const Mat3& axes) {
  // The one-sided Jacobi method: turn pairs of columns until they are those of U Σ.
  Mat3 columns = transposed(axes);
  bool turned = true;
  for (int sweep = 0; turned && sweep < max_sweeps; ++sweep) {
    turned = false;
    for (int i = 0; i < 3; ++i) turned |= orthogonalise(columns[i], columns[(i + 1) % 3]);
  }

  const Vec3 radii{norm(columns[0]), norm(columns[1]), norm(columns[2])};
  const auto [least, most] = std::minmax({radii[0], radii[1], radii[2]});
  if (most - least <= tolerance * most) return {.radii = radii};
  const Vec3 x = normalized(columns[0]);
  const Vec3 y = normalized(columns[1]);
  // The third column would point the other way if det(axes) < 0, and U would be no rotation.
  return {.radii = radii, .orientation = quaternion(transposed({x, y, cross(x, y)}))};
}

}  // namespace cairn
