#pragma once

#include <array>
#include <span>

namespace cairn {

struct Vec2 {
  double x = 0;
  double y = 0;

  friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Vec2 operator*(double s, Vec2 a) { return {s * a.x, s * a.y}; }
  friend constexpr double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
  friend constexpr double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
};

/// A convex polygon in a plane, anticlockwise: a face, or the overlap of two.
class ConvexPolygon {
 public:
  void add(Vec2 vertex) {
    if (size_ < std::ssize(vertices_)) vertices_[size_++] = vertex;
  }

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] Vec2 operator[](int i) const { return vertices_[i]; }
  [[nodiscard]] std::span<const Vec2> vertices() const { return std::span(vertices_).first(size_); }

  [[nodiscard]] double area() const {
    double twice = 0;
    for (int i = 2; i < size_; ++i) {
      twice += cross(vertices_[i - 1] - vertices_[0], vertices_[i] - vertices_[0]);
    }
    return twice / 2;
  }

  /// Keeps the part that is inside `window`, by Sutherland and Hodgman's method. A vertex within
  /// `rounding` of a side counts as on it, so that matching faces gain no vertices.
  void clip_to(const ConvexPolygon& window, double rounding);

 private:
  std::array<Vec2, 8> vertices_{};
  int size_ = 0;
};

}  // namespace cairn
