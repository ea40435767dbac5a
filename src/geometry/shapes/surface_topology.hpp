#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/element_face.hpp"
#include "geometry/facets.hpp"

namespace cairn {

/// What stays the same about a closed surface of quadrilaterals and triangles as it moves: how its
/// nodes, edges and faces meet, and which of them stick out.
struct SurfaceTopology {
  enum class NodeKind : std::uint8_t { corner, ridge, flat };

  /// What the surface does beyond the side of a face.
  enum class Bend : std::uint8_t {
    flat,
    crest,   ///< it is convex, by 0.1° to 30°
    brink,   ///< it falls away more steeply
    valley,  ///< it is concave, by more than 0.5°
  };

  struct WeightedFace {
    int face = 0;
    double weight = 0;  ///< one over the count of the node's faces that look the same way
  };

  struct Node {
    NodeKind kind = NodeKind::flat;
    bool on_rim = false;      ///< of a sheet
    bool is_saddle = false;   ///< a valley runs into it
    bool is_between = false;  ///< it is within a flat face, or on a line between two neighbours
    double size = 0;          ///< its shortest edge, slivers aside
    /// At a sharp node the normals all but cancel. The way inward is then the sum of the unit
    /// vectors along its edges, times this. Zero at other nodes.
    double edge_weight = 0;
    std::vector<int> neighbours;
    std::vector<WeightedFace> faces;
  };

  struct Face {
    Facet nodes{};
    std::array<Bend, 4> bends{};  ///< beyond the side from node i to the next
    int brinks = 0;               ///< a bit for each of those that is one
    std::array<int, 4> beyond{};  ///< the face there
    int patch = 0;           ///< shared on one smooth surface, and by those that only crests join
    int round_patch = 0;     ///< shared across gentle valleys too, as on the facets of a hole
    int whole = 0;           ///< the element's face that it is, or is a part of
    bool by_valley = false;  ///< a valley borders its plane
    double size = 0;         ///< its shortest edge, slivers aside
    /// The greatest of the whole face at the start, if that is quadratic and curved. Otherwise
    /// zero.
    double curvature = 0;
    int rounded =
        0;  ///< a bit for each side at which only the facets bend, and not the true surface

    [[nodiscard]] bool is_curved() const { return curvature > 0; }
    [[nodiscard]] bool is_smooth(int side) const {
      return bends[side] == Bend::flat || (rounded >> side & 1) != 0;
    }
  };

  /// An edge along which the surface is convex.
  struct Ridge {
    std::array<int, 2> nodes{};
    std::array<int, 2> faces{};    ///< on its left and on its right, as seen from outside
    std::array<double, 2> runs{};  ///< how far other ridges carry its line on, beyond each end
  };

  /// The nodes that `facets` use must be the first of `positions`.
  SurfaceTopology(std::span<const Vec3> positions, std::span<const Facet> facets);

  /// A quadratic face becomes a triangle at each corner, and the facet between its middles.
  SurfaceTopology(std::span<const Vec3> positions, std::span<const ElementFace> whole_faces);

  std::vector<Node> nodes;
  std::vector<Face> faces;
  std::vector<Ridge> ridges;
  /// If some faces are parts of quadratic ones, all the whole faces. Otherwise it is empty.
  std::vector<ElementFace> element_faces;

  bool is_sheet = false;   ///< it is two sides of a wall without thickness, and encloses nothing
  bool is_hull = false;    ///< it is a convex solid of triangles
  bool is_convex = false;  ///< it is a hull or a single hexahedron
  bool has_valleys = false;
  /// Its planes stay planes, as a rigid or pseudo-rigid body's do. Between two such surfaces, a
  /// node that is between others would only repeat what those and the crossings of ridges say.
  bool stays_flat = false;

  /// The edge of a square with the mean area of a quadrilateral, or of two triangles.
  double mean_edge = 0;

  /// The most that a curved face departs from its facets. Zero if none is curved.
  double sag = 0;

  /// Steps and overhangs below this length count as flush: 1/2000 of a cube's edge.
  double flush_tolerance = 0;

  /// The most that may count as flush, beyond which a node would seem to be over another face.
  double greatest_flush_tolerance = 0;

  /// See Figure::thickness(). For a sheet, the diagonal of its bounds.
  double thickness = 0;
  /// The middle one of the three sides of its bounds.
  double breadth = 0;

  /// Half of the thinnest part. A point that is further behind a face may be outside again.
  /// Zero for a sheet.
  double half_thickness = 0;

  /// The element's face that a face is, or is a part of.
  [[nodiscard]] ElementFace whole_face(int face) const {
    return element_faces.empty() ? ElementFace{faces[face].nodes}
                                 : element_faces[faces[face].whole];
  }
};

/// Beyond this depth a feature may have passed right through, so it does not count as touching.
inline double deepest_visible_overlap(const SurfaceTopology& a, const SurfaceTopology& b) {
  return a.half_thickness + b.half_thickness;
}

/// The normal of a facet at its centre, times its area.
inline Vec3 area_vector(std::span<const Vec3> positions, const Facet& facet) {
  return 0.5 * cross(positions[facet[2]] - positions[facet[0]],
                     positions[facet[3]] - positions[facet[1]]);
}

}  // namespace cairn
