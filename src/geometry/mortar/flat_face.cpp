#include "geometry/mortar/flat_face.hpp"

#include <algorithm>

#include "geometry/curved/face_map.hpp"

namespace cairn {
namespace {

/// A side that bulges by less than this share of its length is straight but for its strain.
constexpr double min_bulge = 1e-3;

/// Three lines stand for a curved side. They meet this far along the chord from each end, and at
/// this share of the bulge, which gives their trapezium the parabola's area and centroid.
constexpr double knee_place = 0.2687623522;
constexpr double knee_height = 0.9116963120;

}  // namespace

void FlatFace::find_bulges(const ElementFace& face, std::span<const Vec3> positions,
                           const FacePlane& plane) {
  for (int i = 0; i < sides_; ++i) {
    const Vec3& from = positions[face.corners[i]];
    const Vec3& to = positions[face.corners[(i + 1) % sides_]];
    const Vec3 bulge = positions[face.middles[i]] - 0.5 * (from + to);
    const Vec2 in_plane{dot(bulge, plane.x_axis), dot(bulge, plane.y_axis)};
    // A side that curves mostly out of the plane is on a round surface, whose chords tile it well.
    const double least =
        std::max(min_bulge * min_bulge * squared_norm(to - from), squared_norm(bulge) / 2);
    if (dot(in_plane, in_plane) <= least) continue;
    bulges_[i] = in_plane;
    is_curved_ = true;
  }
}

FlatFace::Fan FlatFace::fan_of_triangles(bool opposed) const {
  Vec2 centre;
  for (int i = 0; i < sides_; ++i) centre = centre + 1.0 / sides_ * corners_[i];
  centre = bulged(centre);

  Fan fan;
  Vec2 last = corners_[0];
  const auto line_to = [&](Vec2 next) {
    ConvexPolygon triangle;
    for (const Vec2 vertex : {centre, opposed ? next : last, opposed ? last : next}) {
      triangle.add(vertex);
    }
    if (triangle.area() > 0) fan.triangles[fan.size++] = triangle;
    last = next;
  };
  for (int i = 0; i < sides_; ++i) {
    const Vec2 end = corners_[(i + 1) % sides_];
    if (dot(bulges_[i], bulges_[i]) > 0) {
      for (const double place : {knee_place, 1 - knee_place}) {
        line_to(corners_[i] + place * (end - corners_[i]) + knee_height * bulges_[i]);
      }
    }
    line_to(end);
  }
  return fan;
}

Vec2 FlatFace::bulged(Vec2 point) const {
  const NodeValues values = quadratic_weights(straight_values(point), sides_);
  for (int i = 0; i < sides_; ++i) point = point + values[sides_ + i] * bulges_[i];
  return point;
}

/// By Newton's method, with differences along two sides for the Jacobian.
Vec2 FlatFace::straightened(Vec2 point) const {
  constexpr double share = 1e-6;
  const Vec2 a = share * (corners_[1] - corners_[0]);
  const Vec2 b = share * (corners_[sides_ - 1] - corners_[0]);
  Vec2 guess = point;
  for (int iteration = 0; iteration < 8; ++iteration) {
    const Vec2 image = bulged(guess);
    const Vec2 miss = point - image;
    if (dot(skew(miss), skew(miss)) < 1e-18) break;
    const Vec2 by_a = bulged(guess + a) - image;
    const Vec2 by_b = bulged(guess + b) - image;
    const double jacobian = cross(by_a, by_b);
    // The map may fold where a knee juts out of a face that is nearly degenerate.
    if (jacobian / cross(a, b) < 0.05) break;
    guess = guess + cross(miss, by_b) / jacobian * a + cross(by_a, miss) / jacobian * b;
  }
  return guess;
}

}  // namespace cairn
