#pragma once

#include <vector>

#include "geometry/faceted/narrow_phase.hpp"

namespace cairn {

/// Whether both are convex and stay so. A plane then parts them, or nearly.
[[nodiscard]] inline bool are_convex(const Surface& first, const Surface& second) {
  const SurfaceTopology& a = first.topology();
  const SurfaceTopology& b = second.topology();
  return a.is_convex && b.is_convex && a.stays_flat && b.stays_flat;
}

/// Finds the contacts of two convex surfaces from an axis that they keep from step to step,
/// with no trees. It keeps scratch memory, so use one for each thread.
class ConvexPair {
 public:
  /// As NarrowPhase::find(). `axis` points from the second surface to the first, or is zero at
  /// first, and is improved.
  double find(const Surface& first, const Surface& second, double reach, NarrowPhase& narrow_phase,
              Vec3& axis, std::vector<ContactPoint>& contacts);

 private:
  /// The parts of one surface that come within the distance of the other's plane.
  struct Cap {
    std::vector<int> has_node;
    std::vector<double> cosines;  ///< of the faces' normals to the axis
    std::vector<int> nodes;
    std::vector<int> faces;  ///< in the order of their patches
    std::vector<int> ridges;

    /// `height` is that of the plane along `outward`, less the distance. Faces and ridges count
    /// only if the cosine of their normals to it is at least `min_cosine`.
    void assign(const Surface& surface, const Vec3& outward, double height, double min_cosine);
  };

  void list_features(const Surface& first, const Surface& second, const Vec3& axis, double distance,
                     double min_cosine);

  Cap first_;
  Cap second_;
  NearFeatures near_;
};

}  // namespace cairn
