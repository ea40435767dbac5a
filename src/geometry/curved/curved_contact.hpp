#pragma once

#include <vector>

#include "geometry/curved/track.hpp"

namespace cairn {

/// Moves the contacts of the facets of curved quadratic faces on to the true surfaces.
///
/// Each contact point glides, along the directions in which the gap curves, to the tangency where
/// the gap is least. So a cylinder on a plane touches along a line, and a ball at one point. Where
/// the two surfaces conform it has nowhere to glide, and only gets the true gap and normal. A node
/// that is not a tangency stays as a guard, since an impact or a load may flatten the surface on to
/// it.
///
/// It keeps scratch memory, so use one for each thread.
class CurvedContact {
 public:
  /// `contacts` were found within `reach` plus the sags of the facets. Keeps those within `reach`,
  /// in the order of their keys. `terms` holds their weights. Returns the deepest overlap, or zero.
  /// Only the first shape may be an ellipsoid, and only the second a plane.
  double refine(const PosedShape& first, const PosedShape& second, double reach, double flush,
                std::vector<ContactPoint>& contacts, std::vector<NodeWeight>& terms);

 private:
  struct Candidate {
    ContactPoint contact{};
    bool is_refined = false;  ///< if so, `sides` stand in for the contact point's own
    std::array<SmoothPoint, 2> sides{};
    Track::Kind kind = Track::Kind::corner;  ///< the lesser of its two tracks'
    double merge_radius = 0;
    double slack = 0;
  };

  void add(const ContactPoint& seed, const Surface& first, const PosedShape& second);
  void add_on_face(const ContactPoint& seed, Track mover, Track face, bool is_swapped);
  void add_crossing(const ContactPoint& seed, Track first, Track second);
  void add_round(const ContactPoint& seed, const Ellipsoid& first, const Surface& second);
  Candidate& add_refined(const ContactPoint& seed, const SmoothPoint& first,
                         const SmoothPoint& second, const Vec3& normal);
  [[nodiscard]] std::vector<const Candidate*> distinct(double reach) const;

  double flush_ = 0;
  double sag_ = 0;  ///< of both surfaces
  std::vector<Candidate> candidates_;
};

}  // namespace cairn
