#include "model/validation/checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "geometry/bounding_box.hpp"
#include "geometry/shapes/convex_hull.hpp"
#include "geometry/shapes/weld.hpp"
#include "mesh/defects.hpp"
#include "mesh/generators.hpp"
#include "mesh/label_text.hpp"
#include "model/size_limits.hpp"
#include "model/validation/values.hpp"

namespace cairn {
namespace {

/// The most that a shape's longest measure may be of its shortest. Inertia goes with the square of
/// the ratio, and an ellipsoid's curvature with its cube. Beyond these, rounding swamps them.
constexpr double polyhedron_aspect_limit = 1e6;
constexpr double ellipsoid_aspect_limit = 1e3;

/// The determinant of an inertia tensor goes with the fifteenth power of a length.
void require_length(const std::string& path, double length) {
  constexpr double longest = 1e15;
  require_positive(path, length);
  if (length >= 1 / longest && length <= longest) return;
  throw InputError(
      path, fmt::format("{:g} is not a length that Cairn can compute with", length),
      fmt::format("Choose a unit in which it is from {:g} to {:g}", 1 / longest, longest));
}

void require_aspect(const std::string& path, double longest, double shortest, double limit) {
  if (longest <= limit * shortest) return;
  throw InputError(
      path,
      fmt::format("the shape is {:.3g} times as long as it is thick, and the limit is {:g}",
                  longest / shortest, limit),
      "Make it thicker or shorter");
}

void require_measures(const std::string& path, const Vec3& measures, double aspect_limit) {
  for (const double measure : measures.components) require_length(path, measure);
  const auto [shortest, longest] = std::ranges::minmax(measures.components);
  require_aspect(path, longest, shortest, aspect_limit);
}

void require_at_most(const std::string& path, std::size_t count, std::size_t limit,
                     const std::string& things) {
  if (count <= limit) return;
  throw InputError(path, fmt::format("there are {} {}, and the limit is {}", count, things, limit),
                   "Use fewer " + things);
}

double nodes_in(const BoxShape& box) {
  const Vec3 cells{1.0 * box.elements[0], 1.0 * box.elements[1], 1.0 * box.elements[2]};
  const auto [x, y, z] = cells.components;
  const double corners = (x + 1) * (y + 1) * (z + 1);
  switch (box.type) {
    case ElementType::hex20:
      return corners * (1 + x / (x + 1) + y / (y + 1) + z / (z + 1));
    case ElementType::tet10:
      return (2 * x + 1) * (2 * y + 1) * (2 * z + 1);
    case ElementType::pyramid5:
      return corners + x * y * z;
    default:
      return corners;
  }
}

double elements_in(const BoxShape& box) {
  const auto in_a_cell = box_mesh({1, 1, 1}, {1, 1, 1}, box.type).elements.size();
  return static_cast<double>(in_a_cell) * box.elements[0] * box.elements[1] * box.elements[2];
}

// The check of a shape returns its count of nodes.

double check_shape(const std::string& path, const BoxShape& box) {
  require_measures(path + "/Size", box.size, polyhedron_aspect_limit);
  for (const auto& [count, things] :
       {std::pair(nodes_in(box), "nodes"), std::pair(elements_in(box), "elements")}) {
    if (count <= largest_mesh) continue;
    throw InputError(
        path + "/Elements",
        fmt::format("the box has {:.3g} {}, and the limit is {}", count, things, largest_mesh),
        "Use fewer elements");
  }
  return nodes_in(box);
}

double check_shape(const std::string& path, const MeshShape& shape) {
  if (!shape.mesh || shape.mesh->elements.empty()) {
    throw InputError(path + "/Mesh", "the mesh has no elements", "Give a mesh of solid elements");
  }
  if (const auto defect = first_defect(*shape.mesh)) {
    throw InputError(path + "/Mesh",
                     fmt::format("the element at index {} {}", defect->element, defect->fault),
                     defect->remedy);
  }
  if (const Label* set = first_broken_set(*shape.mesh)) {
    throw InputError(
        path + "/Mesh",
        label_text("set", *set) + " has a node, an element or a side that the mesh lacks",
        "Count them from zero, within the mesh");
  }
  return static_cast<double>(shape.mesh->nodes.size());
}

double check_shape(const std::string& /*path*/, const PlaneShape& /*plane*/) { return 0; }

double check_shape(const std::string& path, const SphereShape& sphere) {
  require_length(path + "/Radius", sphere.radius);
  return 1;
}

double check_shape(const std::string& path, const EllipsoidShape& ellipsoid) {
  require_measures(path + "/Radii", ellipsoid.radii, ellipsoid_aspect_limit);
  return 1;
}

double check_shape(const std::string& path, const ClumpShape& clump) {
  if (clump.centres.empty() || clump.centres.size() != clump.radii.size()) {
    throw InputError(
        path + "/Radii",
        fmt::format("there are {} radii for {} centres", clump.radii.size(), clump.centres.size()),
        "Give one radius, and x, y and z under Centres, for each sphere");
  }
  require_at_most(path + "/Centres", clump.centres.size(), max_clump_spheres, "spheres");
  for (const double radius : clump.radii) require_length(path + "/Radii", radius);
  const BoundingBox bounds = BoundingBox::around(clump.centres);
  require_aspect(path + "/Centres",
                 norm(bounds.upper - bounds.lower) + std::ranges::max(clump.radii),
                 std::ranges::min(clump.radii), ellipsoid_aspect_limit);
  return 1;
}

/// 6 V / A, which is a cube's edge, and three times the thickness of a plate.
double thickness_of(const Facets& hull) {
  double volume = 0;  // six times it
  double area = 0;    // twice it
  for (const Facet& face : hull.faces) {
    const auto& [a, b, c, d] = face;
    const Vec3 normal = cross(hull.nodes[c] - hull.nodes[a], hull.nodes[d] - hull.nodes[b]);
    volume += dot(normal, hull.nodes[a] - hull.nodes[0]);
    area += norm(normal);
  }
  return 2 * volume / area;
}

double check_shape(const std::string& group, const ConvexShape& convex) {
  const std::string path = group + "/Vertices";
  const std::vector<Vec3>& vertices = convex.vertices;
  if (vertices.size() < 4) {
    throw InputError(path,
                     fmt::format("a solid needs 4 vertices, and this has {}", vertices.size()),
                     "Give x, y and z of at least 4 that are not in one plane");
  }
  require_at_most(path, vertices.size(), max_convex_vertices, "vertices");
  const auto hull = convex_hull(vertices);
  if (!hull) {
    throw InputError(path, "the vertices are coplanar, so they enclose no volume",
                     "Add a vertex off their plane");
  }
  const BoundingBox bounds = BoundingBox::around(hull->nodes);
  const double length = norm(bounds.upper - bounds.lower);
  require_length(path, length);
  require_aspect(path, length, thickness_of(*hull), polyhedron_aspect_limit);
  return static_cast<double>(hull->nodes.size());
}

double check_shape(const std::string& path, const PipeShape& pipe) {
  const std::array measures{std::pair{"/Radius", pipe.radius},
                            std::pair{"/Thickness", pipe.thickness},
                            std::pair{"/Length", pipe.length}};
  const double longest = std::max({pipe.radius, pipe.thickness, pipe.length});
  for (const auto& [name, measure] : measures) require_length(path + name, measure);
  for (const auto& [name, measure] : measures) {
    require_aspect(path + name, longest, measure, polyhedron_aspect_limit);
  }
  require_at_most(path + "/Facets", pipe.facets, max_pipe_facets, "facets");
  return 8.0 * pipe.facets;
}

double check_shape(const std::string& group, const SurfaceShape& surface) {
  const std::string path = group + "/File";
  if (!surface.triangles || surface.triangles->empty()) {
    throw InputError(path, "the surface has no triangles", "Give at least one");
  }
  const std::vector<Triangle>& triangles = *surface.triangles;
  require_at_most(path, triangles.size(), max_surface_triangles, "triangles");
  for (const Triangle& triangle : triangles) {
    for (const Vec3& corner : triangle) require_finite(path, corner);
  }
  if (weld(triangles).faces.empty()) {
    throw InputError(
        path,
        "the surface has no area, as no triangle is wider than the rounding of its coordinates",
        "Remove any stray vertex far from the rest, or export it again");
  }
  return 3.0 * static_cast<double>(triangles.size());
}

template <class... Shapes>
bool is_one_of(const Shape& shape) {
  return (std::holds_alternative<Shapes>(shape) || ...);
}

void check_shape_suits_kinematics(const std::string& path, const Group& group) {
  if (is_one_of<ClumpShape>(group.shape) && group.kinematics != Kinematics::rigid)
    throw InputError(path + "/Shape", "a Clump is a rigid grain", "Set Kinematics to Rigid");
  if (group.kinematics == Kinematics::obstacle) return;
  if (is_one_of<PlaneShape>(group.shape)) {
    throw InputError(path + "/Shape", "a Plane has no finite mass to move freely",
                     "Set Kinematics to Obstacle");
  }
  if (is_one_of<PipeShape, SurfaceShape>(group.shape)) {
    throw InputError(path + "/Shape", "a Pipe or a Surface cannot move freely",
                     "Set Kinematics to Obstacle, or give the body as a Mesh");
  }
  if (group.kinematics == Kinematics::finite_element &&
      !is_one_of<BoxShape, MeshShape>(group.shape)) {
    throw InputError(path + "/Shape", "only a Box or a Mesh has finite elements",
                     "Set Kinematics to Pseudo-Rigid or Rigid, or give the body as a Mesh");
  }
}

}  // namespace

double validate_shape(const std::string& path, const Group& group) {
  check_shape_suits_kinematics(path, group);
  return std::visit([&](const auto& shape) { return check_shape(path, shape); }, group.shape);
}

}  // namespace cairn
