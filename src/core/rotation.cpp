#include "core/rotation.hpp"

#include <algorithm>
#include <cmath>

namespace cairn {

Mat3 rotation_matrix(const Vec3& turn) {
  // Rodrigues's formula, with 1 − cos θ = 2 sin²(θ/2) to keep small angles accurate.
  const double angle = norm(turn);
  const Mat3 axis = cross_matrix(normalized(turn));
  const double half_sine = std::sin(angle / 2);
  return Mat3::identity() + std::sin(angle) * axis + 2 * half_sine * half_sine * (axis * axis);
}

Mat3 screw_matrix(const Vec3& turn) {
  const double angle = norm(turn);
  const Mat3 w = cross_matrix(turn);
  const bool is_small = angle < 1e-4;
  const double first = is_small ? 0.5 : 2 * std::pow(std::sin(angle / 2) / angle, 2);
  const double second = is_small ? 1.0 / 6 : (angle - std::sin(angle)) / std::pow(angle, 3);
  return Mat3::identity() + first * w + second * (w * w);
}

std::array<double, 4> quaternion(const Mat3& rotation) {
  // The rows of 4 q qᵀ. The one with the largest diagonal entry is the most accurate multiple of q.
  const Mat3& r = rotation;
  const double t = trace(r);
  const std::array<std::array<double, 4>, 4> products{{
      {1 + t, r[2][1] - r[1][2], r[0][2] - r[2][0], r[1][0] - r[0][1]},
      {r[2][1] - r[1][2], 1 + 2 * r[0][0] - t, r[0][1] + r[1][0], r[0][2] + r[2][0]},
      {r[0][2] - r[2][0], r[0][1] + r[1][0], 1 + 2 * r[1][1] - t, r[1][2] + r[2][1]},
      {r[1][0] - r[0][1], r[0][2] + r[2][0], r[1][2] + r[2][1], 1 + 2 * r[2][2] - t},
  }};
  int best = 0;
  for (int i = 1; i < 4; ++i) {
    if (products[i][i] > products[best][best]) best = i;
  }
  std::array<double, 4> q = products[best];
  const double scale = (q[0] < 0 ? -0.5 : 0.5) / std::sqrt(q[best]);
  for (double& component : q) component *= scale;
  return q;
}

Vec3 rotation_vector(const Mat3& rotation) {
  const auto [w, x, y, z] = quaternion(rotation);
  return 2 * std::atan2(norm({x, y, z}), w) * normalized({x, y, z});
}

Mat3 quaternion_rotation(const std::array<double, 4>& q) {
  const Mat3 skew = cross_matrix({q[1], q[2], q[3]});
  return Mat3::identity() + 2 * (q[0] * skew + skew * skew);
}

Mat3 polar_rotation(const Mat3& matrix) {
  // Newton's iteration Λ ← (Λ + Λ⁻ᵀ) / 2, which halves a large stretch and squares a small strain.
  Mat3 rotation = matrix;
  for (int iteration = 0; iteration < 100; ++iteration) {
    const Mat3 before = rotation;
    rotation = 0.5 * (rotation + 1 / determinant(rotation) * cofactors(rotation));
    if (frobenius_norm(rotation - before) < 1e-8) break;
  }
  return rotation;
}

Mat3 frame_around(const Vec3& normal) {
  const Vec3 tangent = normalized(axis_across(normal));
  return {tangent, cross(normal, tangent), normal};
}

}  // namespace cairn
