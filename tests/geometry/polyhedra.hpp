#pragma once

#include <utility>
#include <vector>

#include "core/rotation.hpp"
#include "geometry/faceted/narrow_phase.hpp"
#include "geometry/shapes/convex_hull.hpp"
#include "mesh/generators.hpp"
#include "mesh/topology.hpp"
#include "support/vectors.hpp"

namespace cairn {

/// A faceted shape in some pose. Its surface points into it, so it cannot be copied.
struct Polyhedron {
  explicit Polyhedron(Facets facets, const Vec3& shift = {}, const Mat3& turn = Mat3::identity())
      : shape(std::move(facets)), topology(shape.nodes, shape.faces), surface(topology) {
    place(shift, turn);
  }
  Polyhedron(const Polyhedron&) = delete;
  Polyhedron& operator=(const Polyhedron&) = delete;

  void place(const Vec3& shift, const Mat3& turn = Mat3::identity()) {
    nodes = shape.nodes;
    for (Vec3& node : nodes) node = shift + turn * node;
    surface.move_to(nodes);
  }

  [[nodiscard]] std::vector<Triangle> triangles() const {
    std::vector<Triangle> all;
    for (const Facet& face : shape.faces) {
      for (int i = 2; i < side_count(face); ++i) {
        all.push_back({nodes[face[0]], nodes[face[i - 1]], nodes[face[i]]});
      }
    }
    return all;
  }

  /// By the divergence theorem, so negative if the faces look inward.
  [[nodiscard]] double volume() const {
    double sum = 0;
    for (const auto& [a, b, c] : triangles()) sum += dot(a, cross(b, c)) / 6;
    return sum;
  }

  Facets shape;
  SurfaceTopology topology;
  std::vector<Vec3> nodes;
  Surface surface;
};

inline std::vector<ContactPoint> contacts_of(const Polyhedron& first, const Polyhedron& second,
                                             double reach) {
  const NearFeatures near =
      find_near_features(SurfaceIndex(first.surface), SurfaceIndex(second.surface), reach + 0.05);
  std::vector<ContactPoint> found;
  NarrowPhase().find(first.surface, second.surface, near, reach, found);
  return found;
}

inline Facets box_facets(const Vec3& size) {
  const Mesh mesh = box_mesh(size, {1, 1, 1});
  Facets facets{mesh.nodes, {}};
  for (const ElementFace& face : boundary_faces(mesh)) facets.faces.push_back(face.corners);
  return facets;
}

/// The hull of random points on an ellipsoid with these diameters.
inline Facets random_hull(Random& random, int count, const Vec3& size) {
  std::vector<Vec3> points(count);
  for (Vec3& point : points) {
    point = normalized(random.vector());
    for (int axis = 0; axis < 3; ++axis) point[axis] *= size[axis] / 2;
  }
  return convex_hull(points).value();
}

/// Two triangles for each cell of a grid over |x|, |y| ≤ half, at the heights z(x, y).
template <class Height>
std::vector<Triangle> terrain(double half, int cells, Height z) {
  const auto at = [&](int i, int j) {
    const double x = half * (2 * i - cells) / cells;
    const double y = half * (2 * j - cells) / cells;
    return Vec3{x, y, z(x, y)};
  };
  std::vector<Triangle> triangles;
  for (int i = 0; i < cells; ++i) {
    for (int j = 0; j < cells; ++j) {
      triangles.push_back({at(i, j), at(i + 1, j), at(i + 1, j + 1)});
      triangles.push_back({at(i, j), at(i, j + 1), at(i + 1, j + 1)});  // wound the other way
    }
  }
  return triangles;
}

inline std::vector<Triangle> flat_terrain(double half, int cells) {
  return terrain(half, cells, [](double, double) { return 0.0; });
}

}  // namespace cairn
