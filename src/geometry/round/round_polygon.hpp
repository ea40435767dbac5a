#pragma once

#include <array>
#include <optional>
#include <span>

#include "geometry/contact_point.hpp"
#include "geometry/facets.hpp"
#include "geometry/shapes/ellipsoid.hpp"

namespace cairn {

/// A flat, convex part of a face: all of it, or a quarter of a warped quadrilateral.
struct Polygon {
  static constexpr int face_centre = -1;  ///< in place of a node

  std::array<Vec3, 4> corners;  ///< anticlockwise about the normal
  std::array<int, 4> nodes{};   ///< one for each corner
  int count = 0;
  Vec3 normal;
  Facet face{};

  static Polygon whole(std::span<const Vec3> x, const Facet& face, const Vec3& normal) {
    return {{x[face[0]], x[face[1]], x[face[2]], x[face[3]]}, face, side_count(face), normal, face};
  }

  /// The triangle between one side and the centre.
  static Polygon quarter(std::span<const Vec3> x, const Facet& face, int side);

  [[nodiscard]] int after(int corner) const { return corner + 1 == count ? 0 : corner + 1; }
};

/// How far `point` is above the plane that is tangent to the second shape at `contact`.
inline double height_above(const ContactPoint& contact, const Vec3& point) {
  return dot(contact.normal, point - contact.point) + contact.gap;
}

/// How an ellipsoid comes near a polygon: inside it, at its rim, or not at all. It views both.
class PolygonApproach {
 public:
  PolygonApproach(const Ellipsoid& ellipsoid, const Polygon& polygon, double reach);

  [[nodiscard]] bool is_inside() const { return near_ && (foot_sides_ | cut_sides_) == 0; }
  [[nodiscard]] bool is_at_rim() const { return near_ && (foot_sides_ | cut_sides_) != 0; }

  /// The contact point with the polygon's plane.
  [[nodiscard]] ContactPoint inner_contact() const;

  /// The closest point, where is_at_rim(). Sides that are at most `flush` above the tangent plane
  /// of one of `screens` are left out.
  [[nodiscard]] std::optional<ContactPoint> rim_contact(std::span<const ContactPoint> screens,
                                                        double flush) const;

 private:
  const Ellipsoid& ellipsoid_;
  const Polygon& polygon_;
  double reach_;

  bool near_ = false;  ///< whether the plane is within reach, and looks at the centre
  double gap_ = 0;     ///< to the plane
  Vec3 tip_;           ///< the ellipsoid's lowest point
  Vec3 foot_;          ///< the plane's point in line with the tip
  Vec3 cut_;           ///< the centre of the plane's cut through the ellipsoid, or else the foot
  unsigned foot_sides_ = 0;  ///< a bit for each side that the foot is beyond
  unsigned cut_sides_ = 0;
};

}  // namespace cairn
