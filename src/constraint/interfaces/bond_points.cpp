#include "constraint/interfaces/bond_points.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "core/rotation.hpp"
#include "geometry/faceted/narrow_phase.hpp"
#include "geometry/mortar/flat_face.hpp"
#include "geometry/mortar/mortar.hpp"
#include "mesh/face_loads.hpp"

namespace cairn {
namespace {

/// Of the angle between two faces that lie on each other.
constexpr double min_cosine = 0.9995;
const Plane half_space{{}, {0, 0, 1}};

/// The parts of a joint that lie in one plane.
struct FlatJoint {
  FacePlane axes{};
  double area = 0;
  Vec2 moment{};
  double polar_moment = 0;  ///< about the origin of the axes
  std::vector<Vec2> vertices{};

  [[nodiscard]] Vec3 outward() const { return cross(axes.x_axis, axes.y_axis); }

  void add(const ConvexPolygon& polygon) {
    for (int i = 2; i < polygon.size(); ++i) {
      const std::array corners{polygon[0], polygon[i - 1], polygon[i]};
      const double part = cross(corners[1] - corners[0], corners[2] - corners[0]) / 2;
      const Vec2 sum = corners[0] + corners[1] + corners[2];
      area += part;
      moment = moment + part / 3 * sum;
      polar_moment += part / 12 * dot(sum, sum);
      for (const Vec2 corner : corners) polar_moment += part / 12 * dot(corner, corner);
    }
    vertices.insert(vertices.end(), polygon.vertices().begin(), polygon.vertices().end());
  }
};

/// The convex hull, anticlockwise, without the points within `rounding` of a side. From two points
/// far apart, each side takes in the point that is furthest beyond it.
std::vector<Vec2> outline_of(std::span<const Vec2> points, double rounding) {
  const auto furthest_from = [&](Vec2 start) {
    return std::ranges::max(points, {},
                            [&](Vec2 point) { return dot(point - start, point - start); });
  };
  std::vector<Vec2> outline{furthest_from(points[0])};
  outline.push_back(furthest_from(outline[0]));
  for (std::size_t i = 0; i < outline.size();) {
    const Vec2 side = outline[(i + 1) % outline.size()] - outline[i];
    const auto beyond = [&](Vec2 point) { return cross(point - outline[i], side); };
    const Vec2 next = std::ranges::max(points, {}, beyond);
    if (beyond(next) > rounding * std::sqrt(dot(side, side))) {
      outline.insert(outline.begin() + static_cast<std::ptrdiff_t>(i) + 1, next);
    } else {
      ++i;
    }
  }
  return outline;
}

void add_points(const FlatJoint& joint, double rounding, std::vector<BondPoint>& points) {
  const std::vector<Vec2> outline = outline_of(joint.vertices, rounding);
  const Vec2 centroid = 1 / joint.area * joint.moment;
  std::vector<double> shares(outline.size());
  double whole = 0;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const std::size_t next = (i + 1) % outline.size();
    const double part = cross(outline[i] - centroid, outline[next] - centroid);
    shares[i] += part / 2;
    shares[next] += part / 2;
    whole += part;
  }
  double spread = 0;
  double radius = 0;
  Vec2 offset{};
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec2 arm = outline[i] - centroid;
    spread += shares[i] / whole * dot(arm, arm);
    offset = offset + shares[i] / whole * arm;
    radius = std::max(radius, std::sqrt(dot(arm, arm)));
  }
  if (outline.size() < 3 || joint.area < rounding * radius) return;  // a seam
  const double at_corners =
      std::min((joint.polar_moment / joint.area - dot(centroid, centroid)) / spread, 0.9);
  const auto add = [&](Vec2 place, double share) {
    const Vec3 point = joint.axes.at(place);
    points.push_back({{point}, {point}, share * joint.area, radius, -joint.outward()});
  };
  for (std::size_t i = 0; i < outline.size(); ++i) add(outline[i], at_corners * shares[i] / whole);
  add(centroid - at_corners / (1 - at_corners) * offset, 1 - at_corners);
}

bool lies_on(const Surface& surface, int facet, const Plane& plane, double tolerance) {
  return dot(surface.face(facet).normal, plane.normal) < -min_cosine &&
         std::ranges::all_of(surface.topology().faces[facet].nodes, [&](int node) {
           return std::abs(plane.distance_to(surface.positions()[node])) <= tolerance;
         });
}

/// The one in the face's plane, which is added if it is new.
FlatJoint& joint_of(const BilinearFace& face, double tolerance, std::vector<FlatJoint>& joints) {
  const auto found = std::ranges::find_if(joints, [&](const FlatJoint& one) {
    return dot(one.outward(), face.normal) > min_cosine &&
           std::abs(dot(face.centre - one.axes.origin, face.normal)) <= tolerance;
  });
  if (found != joints.end()) return *found;
  const Mat3 frame = frame_around(face.normal);
  return joints.emplace_back(FlatJoint{{face.centre, frame[0], frame[1]}});
}

std::vector<BondPoint> points_of_flat_faces(const Surface& first, const SurfaceIndex* second,
                                            double tolerance) {
  std::vector<FlatJoint> joints;
  for (int facet = 0; facet < std::ssize(first.topology().faces); ++facet) {
    const BilinearFace& face = first.face(facet);
    const ElementFace own{first.topology().faces[facet].nodes};
    const auto add_overlap = [&](const ElementFace* other) {
      FlatJoint* joint = &joint_of(face, tolerance, joints);
      FlatFace(own, first.positions(), joint->axes)
          .for_each_piece(false, [&](const ConvexPolygon& window) {
            if (other == nullptr) return joint->add(window);
            FlatFace(*other, second->surface->positions(), joint->axes)
                .for_each_piece(true, [&](ConvexPolygon polygon) {
                  polygon.clip_to(window, 1e-6 * tolerance);
                  if (polygon.area() > 1e-6 * window.area()) joint->add(polygon);
                });
          });
    };
    if (second == nullptr) {
      if (lies_on(first, facet, half_space, tolerance)) add_overlap(nullptr);
      continue;
    }
    BoundingBox box;
    for (const int node : own.corners) box.include(first.positions()[node]);
    second->faces.for_each_overlap(box.grown(tolerance), [&](int target) {
      const BilinearFace& under = second->surface->face(target);
      const ElementFace other{second->surface->topology().faces[target].nodes};
      if (lies_on(first, facet, {under.centre, under.normal}, tolerance) ||
          lies_on(*second->surface, target, {face.centre, face.normal}, tolerance))
        add_overlap(&other);
    });
  }
  std::vector<BondPoint> points;
  for (const FlatJoint& joint : joints) {
    if (joint.area > 0) add_points(joint, tolerance, points);
  }
  return points;
}

/// The mortar rows of linear faces on a plane are their nodes.
std::vector<BondPoint> nodes_on_half_space(const Surface& surface, double tolerance) {
  std::map<int, double> areas;
  for (int facet = 0; facet < std::ssize(surface.topology().faces); ++facet) {
    if (!lies_on(surface, facet, half_space, tolerance)) continue;
    const ElementFace face = surface.topology().whole_face(facet);
    const auto shares = nodal_shares(surface.positions(), face);
    for (int i = 0; i < face.node_count(); ++i) areas[face.node(i)] += shares[i];
  }
  std::vector<BondPoint> points;
  for (const auto& [node, area] : areas) {
    const Vec3& place = surface.positions()[node];
    points.push_back({{place, {{node, 1}}},
                      {place},
                      area,
                      surface.topology().nodes[node].size,
                      half_space.normal});
  }
  return points;
}

BondEnd end_of(const SurfacePoint& point, const Surface& surface) {
  BondEnd end{point.value_of(surface.positions())};
  for (int k = 0; k < point.count; ++k) end.terms.push_back(point.term(k));
  return end;
}

std::vector<BondPoint> mortar_points(const Surface& first, const SurfaceIndex* second,
                                     double tolerance) {
  if (second == nullptr && first.topology().element_faces.empty())
    return nodes_on_half_space(first, tolerance);
  Mortar mortar;
  std::vector<ContactPoint> rows;
  std::vector<NodeWeight> terms;
  if (second == nullptr) {
    const double flush = first.topology().flush_tolerance;
    mortar.integrate(first, half_space, {.reach = tolerance, .flush = flush})
        .finish(&half_space, tolerance, flush, rows, terms);
  } else {
    const Surface& other = *second->surface;
    const ContactLimits limits = NarrowPhase(0).limits(first, other, tolerance);
    const double margin = 1.5 * (first.topology().sag + other.topology().sag);
    MortarRows& found =
        mortar.integrate(first, other, facing_faces(first, *second, limits.reach + margin), limits);
    found.finish(&other, tolerance + found.greatest_sag(), limits.flush, rows, terms);
  }
  std::vector<BondPoint> points;
  for (const ContactPoint& row : rows) {
    const BondEnd own = end_of(row.first, first);
    points.push_back({own,
                      second != nullptr ? end_of(row.second, *second->surface) : BondEnd{own.place},
                      row.area, row.size, row.normal});
  }
  return points;
}

}  // namespace

std::vector<BondPoint> find_bond_points(const CollisionShape& first, const CollisionShape* second,
                                        const SurfaceIndex* index, const RigidMap& placing,
                                        double tolerance) {
  if (!first.has_corners() || (second != nullptr && !second->has_corners())) return {};
  std::vector<Vec3> nodes(first.surface_node_count());
  std::ranges::transform(std::span(first.mesh().nodes).first(nodes.size()), nodes.begin(), placing);
  Surface own(first.surface());
  own.move_to(nodes);
  std::optional<Surface> other;
  std::optional<SurfaceIndex> tree;
  if (second != nullptr && index == nullptr) {
    other.emplace(second->surface()).move_to(second->mesh().nodes);
    index = &tree.emplace(*other);
  }
  std::vector<BondPoint> points = first.surface().stays_flat
                                      ? points_of_flat_faces(own, index, tolerance)
                                      : mortar_points(own, index, tolerance);
  for (BondPoint& point : points) {
    point.rest = point.first.place - point.second.place;
    point.first.place = placing.inverse_of(point.first.place);
  }
  return points;
}

}  // namespace cairn
