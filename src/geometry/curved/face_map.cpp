#include "geometry/curved/face_map.hpp"

#include <algorithm>
#include <cmath>

namespace cairn {

Principals Principals::of(double xx, double xy, double yy) {
  const double radius = std::hypot((xx - yy) / 2, xy);
  return {(xx + yy) / 2 + radius, (xx + yy) / 2 - radius, std::atan2(2 * xy, xx - yy) / 2};
}

Principals curvatures_at(const SmoothPoint& point) {
  const auto along = [&](int k) { return -dot(point.normal, point.bends[k]); };
  return Principals::of(along(0), along(1), along(2));
}

FaceMap::FaceMap(const ElementFace& face, std::span<const Vec3> positions) : face_(face) {
  const int sides = face.side_count();
  const auto corner = [&](int i) { return positions[face.corners[i % sides]]; };
  std::array<Vec3, 4> b{};  // four times the bulge of each side
  for (int i = 0; i < sides && face.is_quadratic(); ++i) {
    b[i] = 4 * positions[face.middles[i]] - 2 * (corner(i) + corner(i + 1));
  }
  const Vec3& last = b[sides - 1];
  auto& [one, u, v, uu, uv, vv, uuv, uvv] = coefficients_;
  one = corner(0);
  u = corner(1) - one + b[0];
  v = corner(sides - 1) - one + last;
  uu = -b[0];
  vv = -last;
  uv = b[1] - b[0] - last;
  if (sides == 3) return;
  uv += b[2] + one - corner(1) + corner(2) - corner(3);
  uuv = b[0] - b[2];
  uvv = b[3] - b[1];
}

Vec3 FaceMap::at(Place place) const {
  const auto [u, v] = place;
  const auto& c = coefficients_;
  return c[0] + u * (c[1] + u * c[3]) + v * (c[2] + v * c[5] + u * (c[4] + u * c[6] + v * c[7]));
}

FaceMap::Derivatives FaceMap::derivatives_at(Place place) const {
  const auto [u, v] = place;
  const auto& c = coefficients_;
  return {c[1] + 2 * u * c[3] + v * (c[4] + 2 * u * c[6] + v * c[7]),
          c[2] + 2 * v * c[5] + u * (c[4] + u * c[6] + 2 * v * c[7]), 2 * (c[3] + v * c[6]),
          c[4] + 2 * (u * c[6] + v * c[7]), 2 * (c[5] + u * c[7])};
}

Vec3 FaceMap::normal_at(Place place) const {
  const Derivatives d = derivatives_at(place);
  return normalized(cross(d.u, d.v));
}

std::array<double, 8> FaceMap::weights_at(Place place) const {
  const auto [u, v] = place;
  const auto linear = face_.side_count() == 3
                          ? std::array{1 - u - v, u, v, 0.0}
                          : std::array{(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v};
  if (face_.is_quadratic()) return quadratic_weights(linear, face_.side_count());
  return {linear[0], linear[1], linear[2], linear[3]};
}

SmoothPoint FaceMap::point_at(Place place) const {
  const Derivatives d = derivatives_at(place);
  SmoothPoint point{.position = at(place), .normal = normalized(cross(d.u, d.v))};
  const auto weights = weights_at(place);
  for (int k = 0; k < face_.node_count(); ++k) {
    if (std::abs(weights[k]) > 1e-12) point.terms[point.count++] = {face_.node(k), weights[k]};
  }
  if (point.normal == Vec3{}) return point;
  point.tangents = {normalized(d.u), cross(point.normal, normalized(d.u))};
  // The first tangent is a x_u, and the second is b x_u + c x_v.
  const double a = 1 / norm(d.u);
  const double c = 1 / dot(d.v, point.tangents[1]);
  const double b = -a * c * dot(d.v, point.tangents[0]);
  const auto across = [&](const Vec3& x) { return dot(x, point.normal) * point.normal; };
  point.bends = {across(a * a * d.uu), across(a * (b * d.uu + c * d.uv)),
                 across(b * b * d.uu + 2 * b * c * d.uv + c * c * d.vv)};
  return point;
}

FaceMap::Place FaceMap::foot_of(const Vec3& point, Place guess) const {
  for (int iteration = 0; iteration < 10; ++iteration) {
    const Derivatives d = derivatives_at(guess);
    const Vec3 miss = point - at(guess);
    double uu = dot(d.u, d.u);
    double uv = dot(d.u, d.v);
    double vv = dot(d.v, d.v);
    // Near a centre of curvature the distance has no clear minimum, and the metric alone is safer.
    const double bent_uu = uu - dot(miss, d.uu);
    const double bent_uv = uv - dot(miss, d.uv);
    const double bent_vv = vv - dot(miss, d.vv);
    if (bent_uu > 0 && bent_uu * bent_vv - bent_uv * bent_uv > 1e-3 * (uu * vv - uv * uv)) {
      uu = bent_uu;
      uv = bent_uv;
      vv = bent_vv;
    }
    const double determinant = uu * vv - uv * uv;
    if (!(determinant > 0)) break;
    const double du = (vv * dot(miss, d.u) - uv * dot(miss, d.v)) / determinant;
    const double dv = (uu * dot(miss, d.v) - uv * dot(miss, d.u)) / determinant;
    guess = {std::clamp(guess.u + du, -0.5, 1.5), std::clamp(guess.v + dv, -0.5, 1.5)};
    if (std::abs(du) + std::abs(dv) < 1e-5) break;  // the error is now the square of that
  }
  return guess;
}

}  // namespace cairn
