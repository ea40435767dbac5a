#pragma once

#include <array>
#include <cmath>
#include <span>

#include "core/element_face.hpp"
#include "core/vec3.hpp"
#include "geometry/mortar/polygon.hpp"

namespace cairn {

/// Coordinates in the plane of a face.
struct FacePlane {
  Vec3 origin{};
  Vec3 x_axis{};
  Vec3 y_axis{};

  [[nodiscard]] Vec2 of(const Vec3& point) const {
    return {dot(point - origin, x_axis), dot(point - origin, y_axis)};
  }
  [[nodiscard]] Vec3 at(Vec2 point) const { return origin + point.x * x_axis + point.y * y_axis; }
};

/// An element's face as it projects on a plane, and its shape functions there.
///
/// A point is origin + ξ a + η b + ξ η twist, with ξ and η from 0 to 1. A triangle has no twist.
/// A quadratic face whose sides curve in the plane, as at the end of a round bar, adds Σ Nᵢ bulgeᵢ
/// over its middle nodes.
class FlatFace {
 public:
  using CornerValues = std::array<double, 4>;
  using NodeValues = std::array<double, 8>;

  FlatFace() = default;
  FlatFace(const ElementFace& face, std::span<const Vec3> positions, const FacePlane& plane)
      : sides_(face.side_count()) {
    for (int i = 0; i < sides_; ++i) corners_[i] = plane.of(positions[face.corners[i]]);
    const Vec2 a = corners_[1] - corners_[0];
    const Vec2 b = corners_[sides_ - 1] - corners_[0];
    const double scale = 1 / cross(a, b);
    to_xi_ = scale * Vec2{b.y, -b.x};
    to_eta_ = scale * Vec2{-a.y, a.x};
    if (sides_ == 4) twist_ = skew(corners_[2] - corners_[3] - a);
    if (face.is_quadratic()) find_bulges(face, positions, plane);
  }

  [[nodiscard]] int side_count() const { return sides_; }
  [[nodiscard]] Vec2 corner(int i) const { return corners_[i]; }

  /// How far it is from a parallelogram, as a share of its size.
  [[nodiscard]] double distortion() const { return std::abs(twist_.x) + std::abs(twist_.y); }

  [[nodiscard]] bool is_curved() const { return is_curved_; }

  /// Calls visit(polygon) for convex pieces that fill the face: just one, unless it is curved. They
  /// are anticlockwise, for a face that looks along the plane's normal or, if `opposed`, against
  /// it.
  template <class Visit>
  void for_each_piece(bool opposed, const Visit& visit) const {
    if (is_curved_) {
      const Fan fan = fan_of_triangles(opposed);
      for (int i = 0; i < fan.size; ++i) visit(fan.triangles[i]);
      return;
    }
    ConvexPolygon polygon;
    for (int i = 0; i < sides_; ++i) polygon.add(corners_[opposed ? sides_ - 1 - i : i]);
    visit(polygon);
  }

  /// Of a face that looks along the plane's normal.
  [[nodiscard]] double area() const {
    double sum = 0;
    for_each_piece(false, [&](const ConvexPolygon& piece) { sum += piece.area(); });
    return sum;
  }

  /// The linear or bilinear shape functions of the corners.
  [[nodiscard]] CornerValues linear_values(Vec2 point) const {
    return straight_values(is_curved_ ? straightened(point) : point);
  }

 private:
  struct Fan {
    std::array<ConvexPolygon, 12> triangles{};
    int size = 0;
  };

  void find_bulges(const ElementFace& face, std::span<const Vec3> positions,
                   const FacePlane& plane);
  [[nodiscard]] Fan fan_of_triangles(bool opposed) const;
  /// Where the bulges take a point of the face with straight sides, and the inverse of that.
  [[nodiscard]] Vec2 bulged(Vec2 point) const;
  [[nodiscard]] Vec2 straightened(Vec2 point) const;

  [[nodiscard]] CornerValues straight_values(Vec2 point) const {
    const Vec2 p = skew(point - corners_[0]);
    if (sides_ == 3) return {1 - p.x - p.y, p.x, p.y, 0};
    // (ξ, η) = p − w · twist, where w = ξ η is the root of a quadratic that tends to p.x · p.y.
    const double linear = 1 + p.x * twist_.y + p.y * twist_.x;
    const double square = linear * linear - 4 * twist_.x * twist_.y * p.x * p.y;
    const double w = 2 * p.x * p.y / (linear + std::sqrt(std::max(square, 0.0)));
    const double xi = p.x - w * twist_.x;
    const double eta = p.y - w * twist_.y;
    return {1 - xi - eta + w, xi - w, w, eta - w};
  }

  [[nodiscard]] Vec2 skew(Vec2 vector) const { return {dot(to_xi_, vector), dot(to_eta_, vector)}; }

  int sides_ = 0;
  bool is_curved_ = false;
  std::array<Vec2, 4> corners_{};
  Vec2 to_xi_;  ///< the basis that is dual to a and b
  Vec2 to_eta_;
  Vec2 twist_;                    ///< along a and b
  std::array<Vec2, 4> bulges_{};  ///< from the middle of each side's chord to its middle node
};

}  // namespace cairn
