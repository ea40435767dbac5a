#pragma once

#include <span>
#include <vector>

#include "geometry/bilinear_face.hpp"
#include "geometry/bounding_box.hpp"
#include "geometry/surface_topology.hpp"

namespace cairn {

/// A surface where it is now. It views its topology and its nodes' positions.
class Surface {
 public:
  explicit Surface(const SurfaceTopology& topology) : topology_(&topology) {}

  /// Views the first of `positions`, and recomputes the faces and directions below.
  void move_to(std::span<const Vec3> positions);

  [[nodiscard]] const SurfaceTopology& topology() const { return *topology_; }
  [[nodiscard]] std::span<const Vec3> positions() const { return positions_; }

  [[nodiscard]] const BoundingBox& bounds() const { return bounds_; }
  [[nodiscard]] const BilinearFace& face(int index) const { return faces_[index]; }

  /// The shift that takes a node about one unit behind each of its faces. On the rim of a sheet it
  /// leads along the sheet.
  [[nodiscard]] const Vec3& inward(int node) const { return inward_[node]; }

  /// A node's share of the area that looks along the unit vector `direction`.
  [[nodiscard]] double facing_area(int node, const Vec3& direction) const;

 private:
  const SurfaceTopology* topology_;
  std::span<const Vec3> positions_;
  BoundingBox bounds_;
  std::vector<BilinearFace> faces_;
  std::vector<Vec3> inward_;
};

}  // namespace cairn
