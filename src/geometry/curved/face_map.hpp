#pragma once

#include <array>
#include <span>

#include "core/element_face.hpp"
#include "geometry/contact_point.hpp"

namespace cairn {

/// The shape functions of a quadratic face, in the order of ElementFace::node, from the linear or
/// bilinear ones of its corners.
[[nodiscard]] inline std::array<double, 8> quadratic_weights(const std::array<double, 4>& linear,
                                                             int sides) {
  std::array<double, 8> values{};
  for (int i = 0; i < sides; ++i) {
    const double here = linear[i];
    const double next = linear[(i + 1) % sides];
    // On a quadrilateral, here + linear[i − 1] is the coordinate along the side.
    values[sides + i] = sides == 3 ? 4 * here * next : 4 * next * (here + linear[(i + 3) % 4]);
  }
  for (int i = 0; i < sides; ++i) {
    values[i] = linear[i] - (values[sides + i] + values[sides + (i + sides - 1) % sides]) / 2;
  }
  return values;
}

/// A point of a true face, edge or corner, and the shape around it to the second order.
struct SmoothPoint {
  Vec3 position{};
  Vec3 normal{};                   ///< outward; only a face has one
  std::array<Vec3, 2> tangents{};  ///< orthonormal; an edge has only the first, and a corner none
  std::array<Vec3, 3> bends{};     ///< bend() for those: first twice, both, and second twice
  std::array<NodeWeight, 8> terms{};
  int count = 0;

  /// The second derivative of the position along the directions a and b, across the tangents.
  [[nodiscard]] Vec3 bend(const Vec3& a, const Vec3& b) const {
    const double a0 = dot(a, tangents[0]);
    const double a1 = dot(a, tangents[1]);
    const double b0 = dot(b, tangents[0]);
    const double b1 = dot(b, tangents[1]);
    return a0 * b0 * bends[0] + (a0 * b1 + a1 * b0) * bends[1] + a1 * b1 * bends[2];
  }
};

/// The eigenvalues of a symmetric 2 × 2 matrix, such as the principal curvatures of a surface.
struct Principals {
  double most = 0;
  double least = 0;
  double angle = 0;  ///< from the first axis to the eigenvector of `most`

  [[nodiscard]] static Principals of(double xx, double xy, double yy);
};

/// Of a point of a face. A convex curvature is positive.
[[nodiscard]] Principals curvatures_at(const SmoothPoint& point);

/// The true shape of a linear or quadratic face. Its first corner is at (u, v) = (0, 0), the next
/// at (1, 0), and the last at (0, 1).
class FaceMap {
 public:
  struct Place {
    double u = 0;
    double v = 0;
  };

  FaceMap(const ElementFace& face, std::span<const Vec3> positions);

  [[nodiscard]] Place centre() const {
    return face_.side_count() == 3 ? Place{1.0 / 3, 1.0 / 3} : Place{0.5, 0.5};
  }
  /// Where the corners have these linear weights.
  [[nodiscard]] Place place_of(const std::array<double, 4>& linear) const {
    return face_.side_count() == 3 ? Place{linear[1], linear[2]}
                                   : Place{linear[1] + linear[2], linear[2] + linear[3]};
  }

  [[nodiscard]] Vec3 at(Place place) const;
  [[nodiscard]] Vec3 normal_at(Place place) const;
  /// In the order of ElementFace::node.
  [[nodiscard]] std::array<double, 8> weights_at(Place place) const;
  [[nodiscard]] SmoothPoint point_at(Place place) const;

  /// The place nearest to `point`, by Newton's method. It may be up to half the face beyond a side.
  [[nodiscard]] Place foot_of(const Vec3& point, Place guess) const;

 private:
  struct Derivatives {
    Vec3 u, v, uu, uv, vv;
  };

  [[nodiscard]] Derivatives derivatives_at(Place place) const;

  ElementFace face_;
  std::array<Vec3, 8> coefficients_{};  ///< of 1, u, v, u², u v, v², u² v and u v²
};

}  // namespace cairn
