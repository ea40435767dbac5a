#include "geometry/hull_clearance.hpp"

#include <algorithm>

namespace cairn {
namespace {

/// Whether `solid` is convex, and the edge between two nodes of `surface` passes through it.
bool enters(const Surface& surface, const std::array<int, 2>& edge, const Surface& solid) {
  if (!solid.topology().is_convex) return false;
  // An edge that lies in a face is outside, whatever the rounding.
  const double skin = 1e-3 * solid.topology().flush_tolerance;
  double enter = 0;
  double leave = 1;
  for (int face = 0; face < std::ssize(solid.topology().faces); ++face) {
    const BilinearFace& plane = solid.face(face);
    const double start = dot(surface.positions()[edge[0]] - plane.centre, plane.normal) + skin;
    const double end = dot(surface.positions()[edge[1]] - plane.centre, plane.normal) + skin;
    if (start > 0 && end > 0) return false;
    if (start > 0) enter = std::max(enter, start / (start - end));
    if (end > 0) leave = std::min(leave, start / (start - end));
  }
  return enter <= leave;
}

}  // namespace

bool is_node_clear_of_face(const Surface& first, int node, const Surface& second, int face) {
  if (!second.topology().is_hull) return false;
  for (const int next : first.topology().nodes[node].neighbours) {
    if (enters(first, {node, next}, second)) return false;
  }
  const Facet& corners = second.topology().faces[face].nodes;
  for (int side = 0; side < 3; ++side) {
    if (enters(second, {corners[side], corners[(side + 1) % 3]}, first)) return false;
  }
  return true;
}

bool are_ridges_clear(const Surface& first, const SurfaceTopology::Ridge& first_ridge,
                      const Surface& second, const SurfaceTopology::Ridge& second_ridge) {
  return (first.topology().is_hull || second.topology().is_hull) &&
         !enters(first, first_ridge.nodes, second) && !enters(second, second_ridge.nodes, first);
}

}  // namespace cairn
