#include "geometry/faceted/false_overlap.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "geometry/faceted/normal_cones.hpp"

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

/// A surface, with those of its faces that are near the other one.
struct NearSide {
  const Surface& surface;
  std::span<const int> faces;

  /// Whether the segment comes out through a face that looks about along `outward`, or through any
  /// if that is zero, and by `margin` at least.
  [[nodiscard]] bool is_left_by(const Vec3& from, const Vec3& to, const Vec3& outward = {},
                                double margin = 0) const {
    return std::ranges::any_of(faces, [&](int index) {
      const BilinearFace& face = surface.face(index);
      const double below = dot(face.centre - from, face.normal);
      const double above = dot(to - face.centre, face.normal);
      double xi = 0;
      double eta = 0;
      return below > 0 && above >= margin &&
             dot(face.normal, outward) >= squared_norm(outward) / 2 &&
             face.locate(from + below / (below + above) * (to - from), xi, eta) &&
             std::ranges::max(face.overhangs(xi, eta)) < 1e-9;
    });
  }

  /// `beneath` is a point that is just inside.
  [[nodiscard]] bool holds(const Vec3& point, const Vec3& beneath) const {
    return !surface.topology().is_sheet && !is_left_by(beneath, point);
  }

  /// How far a point on it is drawn in, for an overlap of that depth.
  [[nodiscard]] double draw(double depth) const {
    return std::min(depth / 3, surface.topology().half_thickness);
  }
};

bool is_node_really_in(const NearSide& own, int node, const NearSide& other, const Vec3& outward,
                       double depth) {
  const Vec3 inward = normalized(own.surface.inward(node));
  const Vec3 shift = own.draw(depth) * inward;
  const Vec3 point = own.surface.positions()[node] + shift;
  const double under_face = depth - dot(shift, outward) - other.draw(depth) / 2;
  if (other.holds(point, point + under_face * outward)) return true;
  const SurfaceTopology& topology = own.surface.topology();
  if (topology.is_sheet) return false;
  return other.is_left_by(point, point + topology.half_thickness * inward, outward) ||
         std::ranges::any_of(topology.nodes[node].neighbours, [&](int next) {
           return other.is_left_by(point, own.surface.positions()[next] + shift, outward);
         });
}

}  // namespace

bool is_real_overlap(const Surface& first, const Surface& second, const NearFeatures& near,
                     const ContactPoint& contact) {
  const std::array<NearSide, 2> sides{{{first, near.first_faces}, {second, near.second_faces}}};
  const double depth = -contact.gap;
  if (contact.key.kind == FeatureKey::Kind::first_node) {
    return is_node_really_in(sides[0], contact.key.feature, sides[1], contact.normal, depth);
  }
  if (contact.key.kind == FeatureKey::Kind::second_node) {
    return is_node_really_in(sides[1], contact.key.feature, sides[0], -contact.normal, depth);
  }
  const std::array ridges{contact.key.feature, contact.key.target};
  const std::array points{contact.point, contact.point + depth * contact.normal};
  std::array<Vec3, 2> shifts;
  for (int k = 0; k < 2; ++k) {
    const Surface& surface = sides[k].surface;
    const Vec3 tangent = normalized(surface.ridge_pose(ridges[k]).edge);
    shifts[k] = -sides[k].draw(depth) *
                normalized(bisector(surface, surface.topology().ridges[ridges[k]], tangent));
  }
  for (int k = 0; k < 2; ++k) {
    const NearSide& other = sides[1 - k];
    const auto& [start, edge, corners] = sides[k].surface.ridge_pose(ridges[k]);
    const Vec3 beneath = points[1 - k] + 0.5 * shifts[1 - k];
    // A sheet has no inside to be drawn into, so it is tried a little further on.
    const Vec3 further = sides[k].surface.topology().is_sheet ? (points[k] - beneath) / 6 : Vec3{};
    // An end that only rests on a flank has not come through it.
    const auto comes_out = [&](const Vec3& end) {
      return other.is_left_by(points[k] + further, end + further, {}, sides[k].draw(depth) / 2);
    };
    if (other.holds(points[k] + shifts[k] + further, beneath) || comes_out(start) ||
        comes_out(start + edge))
      return true;
  }
  return false;
}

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
