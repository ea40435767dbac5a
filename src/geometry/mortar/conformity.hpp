#pragma once

#include "geometry/shapes/surface.hpp"

namespace cairn {

/// How a surface curves at one of its whole faces, where it is now. A plane has all zeros.
struct Curving {
  double most = 0;   ///< the greatest curvature; a convex one is positive
  double least = 0;  ///< and the least
  double scale = 0;  ///< the greater in size of those two, or of the curvature that it started with
  double turn = 0;   ///< the angle to the next face
  double sag = 0;    ///< how far points between its nodes are from the surface that it stands for
  double length = 0;  ///< over which it turns
  double span = 0;    ///< the diameter of a curved quadratic face, and zero for any other

  /// `facet` is the last of the whole face.
  [[nodiscard]] static Curving at(const Surface& surface, int facet);
};

/// Whether two faces follow each other, as a shaft does its hub or a ball the dent that it has
/// made, or part, as a roller or a keel does from a floor. Only the first kind of contact is spread
/// over the faces, and so suits mortar. The second is at points.
struct Conformity {
  double share = 1;   ///< from 0 for faces that part, to 1 for those that follow or are flat
  double turn = 0;    ///< the angle by which the two may differ, as their meshes do not match
  double sag = 0;     ///< how deep their points may then overlap
  double crease = 0;  ///< the angle by which the second's facets turn away from the first
  double bulge = 0;   ///< for curved quadratic faces, the most by which a mean could miss the gap

  Conformity() = default;
  Conformity(const Curving& first, const Curving& second);

  /// How far mortar rows stand in for points. On facets they are exact however those part.
  [[nodiscard]] double share_of_rows() const { return bulge > 0 ? share : 1; }
};

}  // namespace cairn
