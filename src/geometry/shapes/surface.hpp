#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "geometry/bounding_box.hpp"
#include "geometry/shapes/bilinear_face.hpp"
#include "geometry/shapes/surface_topology.hpp"

namespace cairn {

// In the next two, Number is double, or SimdDouble for a pack of them.

template <class Number>
struct NodePose {
  Triple<Number> position;
  Triple<Number> inward;  ///< see Surface::inward()
  Number min_rise{};      ///< of `inward` along the normal of a face that it may touch
  Number padding{};
};

template <class Number>
struct RidgePose {
  Triple<Number> start;
  Triple<Number> edge;
  /// For each end, one over the length if the ridge's line ends there, and otherwise zero.
  std::array<Number, 2> corner_shares{};
};

[[nodiscard]] inline double squared_distance(const Vec3& point, const RidgePose<double>& ridge) {
  const Vec3 way = point - ridge.start;
  const double fraction = std::clamp(dot(way, ridge.edge) / squared_norm(ridge.edge), 0.0, 1.0);
  return squared_norm(way - fraction * ridge.edge);
}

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
  [[nodiscard]] const Vec3& inward(int node) const { return nodes_[node].inward; }

  [[nodiscard]] const NodePose<double>& node_pose(int node) const { return nodes_[node]; }
  [[nodiscard]] const RidgePose<double>& ridge_pose(int ridge) const { return ridges_[ridge]; }

  /// A node's share of the area that looks along the unit vector `direction`.
  [[nodiscard]] double facing_area(int node, const Vec3& direction) const;

 private:
  const SurfaceTopology* topology_;
  std::span<const Vec3> positions_;
  BoundingBox bounds_;
  std::vector<BilinearFace> faces_;
  std::vector<NodePose<double>> nodes_;
  std::vector<RidgePose<double>> ridges_;
};

}  // namespace cairn
