#pragma once

#include <cstdint>

#include "geometry/curved/face_map.hpp"
#include "geometry/shapes/posed_shape.hpp"

namespace cairn {

/// The part of a true surface over which one side of a contact point can glide without meeting an
/// edge: a smooth face, a sharp ridge, or just a corner. It follows a point from element to
/// element.
class Track {
 public:
  enum class Kind : std::uint8_t { corner, ridge, face };

  /// Of a surface's node, or of a point between two nodes. `outward` is about its normal there.
  [[nodiscard]] static Track through(const Surface& surface, const SurfacePoint& point,
                                     const Vec3& outward);
  /// The face on which `point` lies, even if that is at its rim.
  [[nodiscard]] static Track face_under(const Surface& surface, const SurfacePoint& point,
                                        const Vec3& outward);
  explicit Track(const Plane& plane) : plane_(&plane) {}

  [[nodiscard]] Kind kind() const { return kind_; }
  /// Where it is curved, the longest side of its present facet. Zero where it is flat or straight.
  [[nodiscard]] double curved_span() const;

  /// Glides to the point that is nearest to `point`, looking for it around `near`.
  [[nodiscard]] SmoothPoint nearest(const Vec3& point, const Vec3& near);
  [[nodiscard]] SmoothPoint nearest(const Vec3& point) { return nearest(point, point); }
  /// How far that point is beyond the track's end.
  [[nodiscard]] double overrun() const { return overrun_; }

 private:
  Track(const Surface& surface, Kind kind, int facet, int side)
      : surface_(&surface), kind_(kind), facet_(facet), side_(side) {}

  void cross_facets(const Vec3& point);
  void follow_ridge(const Vec3& point);
  /// Goes on to the ridge that continues this one beyond its end, or else its start, if any does.
  bool pass_node(bool is_forward);
  [[nodiscard]] SmoothPoint on_ridge(const Vec3& point) const;
  [[nodiscard]] int node(int offset) const;

  const Plane* plane_ = nullptr;
  const Surface* surface_ = nullptr;
  Kind kind_ = Kind::face;
  int facet_ = 0;
  int side_ = 0;  ///< of that facet: the ridge, or the one that starts at the corner
  double overrun_ = 0;
};

}  // namespace cairn
