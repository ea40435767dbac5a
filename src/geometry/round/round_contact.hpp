#pragma once

#include <optional>
#include <span>
#include <vector>

#include "geometry/contact_point.hpp"
#include "geometry/shapes/ellipsoid.hpp"
#include "geometry/shapes/surface.hpp"

// Where spheres and ellipsoids touch other shapes. The ellipsoid is the first shape of each contact
// point. `point` lies on it, the second shape's point is point − gap · normal, and `size` is left
// at zero. There is no contact point where the gap, which is the signed distance, exceeds `reach`.

namespace cairn {

/// The plane goes through `point`, and its unit `normal` points out of the solid.
[[nodiscard]] std::optional<ContactPoint> ellipsoid_on_plane(const Ellipsoid& ellipsoid,
                                                             const Vec3& point, const Vec3& normal,
                                                             double reach);

/// `axis` is the pair's memory: zero at first, then the last normal or separating direction.
[[nodiscard]] std::optional<ContactPoint> ellipsoid_on_ellipsoid(const Ellipsoid& first,
                                                                 const Ellipsoid& second,
                                                                 double reach, Vec3& axis);

/// Replaces `contacts` with the closest point of each of `faces`, less those that another hides, in
/// the order of their keys. Faces that look away from the centre do not count. The surface need
/// not be convex. A warped quadrilateral counts as four triangles around its centre.
///
/// A key's target is the patch, so it survives a seam. Its feature is zero, unless the patch has
/// several contacts. Steps below `flush`, which must exceed the positions' round-off, are ignored.
void ellipsoid_on_surface(const Ellipsoid& ellipsoid, const Surface& surface,
                          std::span<const int> faces, double reach, double flush,
                          std::vector<ContactPoint>& contacts);

/// Adds a contact point, with a negative feature, for each node of those faces that is within
/// `reach` but more than `least` away. It keeps the order of the keys. A surface that bends may
/// bring such a node against the ellipsoid within a step, though a nearer contact point hides it.
void add_node_guards(const Ellipsoid& ellipsoid, const Surface& surface, std::span<const int> faces,
                     double least, double reach, std::vector<ContactPoint>& contacts);

/// Whether `contact` makes `other`, of the same ellipsoid, needless: it is at least as near, and
/// the other's point on the second shape is at most `flush` above its tangent plane.
///
/// Equal contacts hide each other, and one that is hidden stops nothing. So go through them in the
/// order of gap, then of any fixed name, and keep each that no contact point already kept hides.
[[nodiscard]] bool hides(const ContactPoint& contact, const ContactPoint& other, double flush);

}  // namespace cairn
