#pragma once

#include <vector>

#include "geometry/curved/track.hpp"

namespace cairn {

/// Moves the touches of the facets of curved quadratic faces on to the true surfaces.
///
/// Each touch glides, along the directions in which the gap curves, to the tangency where the gap
/// is least. So a cylinder on a plane touches along a line, and a ball at one point. Where the two
/// surfaces conform it has nowhere to glide, and only gets the true gap and normal. A node that is
/// not a tangency stays as a guard, since an impact or a load may flatten the surface on to it.
///
/// It keeps scratch memory, so use one for each thread.
class CurvedContact {
 public:
  /// `touches` were found within `reach` plus the sags of the facets. Keeps those within `reach`,
  /// in the order of their keys. `terms` holds their weights. Returns the deepest overlap, or zero.
  /// Only the first outline may be an ellipsoid, and only the second a plane.
  double refine(const Outline& first, const Outline& second, double reach, double flush,
                std::vector<Touch>& touches, std::vector<NodeWeight>& terms);

 private:
  struct Candidate {
    Touch touch{};
    bool is_refined = false;  ///< if so, `sides` stand in for the touch's own
    std::array<SmoothPoint, 2> sides{};
    Track::Kind kind = Track::Kind::corner;  ///< the lesser of its two tracks'
    double merge_radius = 0;
    double slack = 0;
  };

  void add(const Touch& seed, const Surface& first, const Outline& second);
  void add_on_face(const Touch& seed, Track mover, Track face, bool is_swapped);
  void add_crossing(const Touch& seed, Track first, Track second);
  void add_round(const Touch& seed, const Ellipsoid& first, const Surface& second);
  Candidate& add_refined(const Touch& seed, const SmoothPoint& first, const SmoothPoint& second,
                         const Vec3& normal);
  [[nodiscard]] std::vector<const Candidate*> distinct(double reach) const;

  double flush_ = 0;
  double sag_ = 0;  ///< of both surfaces
  std::vector<Candidate> candidates_;
};

}  // namespace cairn
