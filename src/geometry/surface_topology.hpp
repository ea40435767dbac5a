#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/vec3.hpp"

namespace cairn {

/// What stays the same about a closed surface of quadrilaterals as it moves: how its nodes, edges
/// and faces meet, and which of them stick out.
struct SurfaceTopology {
  enum class NodeKind : std::uint8_t { corner, ridge, flat };

  struct WeightedFace {
    int face = 0;
    double weight = 0;  ///< one over the count of the node's faces that look the same way
  };

  struct Node {
    NodeKind kind = NodeKind::flat;
    double size = 0;  ///< its shortest edge
    std::vector<int> neighbours;
    std::vector<WeightedFace> faces;
  };

  struct Face {
    std::array<int, 4> nodes{};    ///< anticlockwise as seen from outside
    std::array<bool, 4> brinks{};  ///< whether the surface falls away beyond nodes i, i + 1
    int patch = 0;                 ///< faces that join without a crease share it
    double size = 0;               ///< its shortest edge
  };

  /// An edge along which the surface is convex.
  struct Ridge {
    std::array<int, 2> nodes{};
    std::array<int, 2> faces{};    ///< on its left and on its right, as seen from outside
    std::array<double, 2> runs{};  ///< how far other ridges carry its line on, beyond each end
  };

  /// The nodes that `faces` use must be the first of `positions`.
  SurfaceTopology(std::span<const Vec3> positions, std::span<const std::array<int, 4>> quads);

  std::vector<Node> nodes;
  std::vector<Face> faces;
  std::vector<Ridge> ridges;

  double mean_edge = 0;

  /// Steps and overhangs below this length count as flush: 1/2000 of a cube's edge.
  double flush_tolerance = 0;

  /// The most that may count as flush, beyond which a node would seem to be over another face.
  double greatest_flush_tolerance = 0;

  /// Half of the thinnest part. A point that is further behind a face may be outside again.
  double half_thickness = 0;
};

/// Beyond this depth a feature may have passed right through, so it does not count as touching.
inline double deepest_visible_overlap(const SurfaceTopology& a, const SurfaceTopology& b) {
  return a.half_thickness + b.half_thickness;
}

/// The normal of a quadrilateral at its centre, times its area.
inline Vec3 area_vector(std::span<const Vec3> positions, const std::array<int, 4>& quad) {
  return 0.5 *
         cross(positions[quad[2]] - positions[quad[0]], positions[quad[3]] - positions[quad[1]]);
}

}  // namespace cairn
