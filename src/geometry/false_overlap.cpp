#include "geometry/false_overlap.hpp"

#include <algorithm>
#include <optional>
#include <utility>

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

/// Whether a segment that starts behind `face` comes out as far as the middle of the wall. It is
/// followed from face to face, until it ends or leaves over a brink. In doubt, it does.
bool comes_through(const Vec3& from, const Vec3& to, const Surface& wall, int face) {
  const auto overhangs = [&](const Vec3& point) -> std::optional<std::array<double, 4>> {
    double xi = 0;
    double eta = 0;
    if (!wall.face(face).locate(point, xi, eta)) return std::nullopt;
    return wall.face(face).overhangs(xi, eta);
  };
  int previous = -1;
  for (int step = 0; step < 64; ++step) {
    const SurfaceTopology::Face& links = wall.topology().faces[face];
    const auto start = overhangs(from);
    const auto end = overhangs(to);
    if (!start || !end) return true;
    double leave = 1;  // the fraction of the segment at which it leaves the face
    int exit = -1;
    for (int side = 0; side < side_count(links.nodes); ++side) {
      const double growth = (*end)[side] - (*start)[side];
      if (growth > 0 && links.beyond[side] != previous && -(*start)[side] < leave * growth) {
        leave = -(*start)[side] / growth;
        exit = side;
      }
    }
    const Vec3 point = from + std::max(leave, 0.0) * (to - from);
    const double height = dot(point - wall.face(face).centre, wall.face(face).normal);
    if (height > -wall.topology().half_thickness) return true;
    if (exit < 0 || links.bends[exit] == SurfaceTopology::Bend::brink) return false;
    previous = std::exchange(face, links.beyond[exit]);
  }
  return true;
}

/// Whether neither the node's edges nor its way inward come through a wall.
bool stays_behind(const Surface& surface, int node, const Surface& wall, int face) {
  const SurfaceTopology& topology = surface.topology();
  const Vec3& point = surface.positions()[node];
  // The shift keeps an edge that runs along a brink on the face.
  const Vec3 shift = topology.flush_tolerance * surface.inward(node);
  return !comes_through(point, point + topology.half_thickness * surface.inward(node), wall,
                        face) &&
         std::ranges::none_of(topology.nodes[node].neighbours, [&](int next) {
           return comes_through(point + shift, surface.positions()[next] + shift, wall, face);
         });
}

}  // namespace

bool is_node_clear_of_face(const Surface& first, int node, const Surface& second, int face,
                           double gap) {
  if (!second.topology().is_hull) {
    return gap < -second.topology().half_thickness && stays_behind(first, node, second, face);
  }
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
