#pragma once

#include <optional>
#include <variant>

#include "body/kinematics.hpp"
#include "geometry/facets.hpp"
#include "geometry/shapes/ellipsoid.hpp"
#include "geometry/shapes/surface_topology.hpp"
#include "mesh/mesh.hpp"

namespace cairn {

/// An ellipsoid around the origin, with its axes along x, y and z.
struct Radii {
  Vec3 lengths{};

  [[nodiscard]] bool is_sphere() const {
    return lengths[0] == lengths[1] && lengths[1] == lengths[2];
  }
};

/// The space that one body or obstacle fills. A mesh is one connected piece.
using Solid = std::variant<Mesh, Facets, Radii>;

/// A solid, with what the search for contacts needs to know of it.
class CollisionShape {
 public:
  CollisionShape(const Solid& solid, Kinematics kinematics);

  [[nodiscard]] bool is_round() const { return !surface_; }

  // For a round shape:
  [[nodiscard]] const Vec3& radii() const { return radii_; }
  /// A of the surface A u, ‖u‖ = 1, after the linear map `placing`.
  [[nodiscard]] Mat3 axes(const Mat3& placing) const { return placing * Mat3::diagonal(radii_); }
  /// The shape around `centre`, turned by `rotation`.
  [[nodiscard]] Ellipsoid turned(const Vec3& centre, const Mat3& rotation) const {
    return Radii{radii_}.is_sphere() ? Ellipsoid::sphere(centre, radii_[0])
                                     : Ellipsoid::with_axes(centre, axes(rotation));
  }

  // For any other:
  /// The nodes of the surface come first. A shape of facets has no elements.
  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] const SurfaceTopology& surface() const { return *surface_; }
  [[nodiscard]] std::vector<Facet> facets() const;

  [[nodiscard]] int surface_node_count() const {
    return surface_ ? static_cast<int>(surface_->nodes.size()) : 0;
  }
  /// The length over which the surface turns or changes: a mean edge, or the least diameter.
  [[nodiscard]] double feature_size() const { return feature_size_; }
  /// Steps and overlaps below this length count as none.
  [[nodiscard]] double flush_tolerance() const { return flush_tolerance_; }
  /// The least diameter, or else the edge of a cube with as much volume for its area, or the least
  /// side of its bounds if that is less.
  [[nodiscard]] double thickness() const { return thickness_; }
  /// The most that a curved face departs from its facets.
  [[nodiscard]] double sag() const { return surface_ ? surface_->sag : 0; }
  /// After the linear map `placing`.
  [[nodiscard]] BoundingBox bounds(const Mat3& placing) const;

 private:
  Mesh mesh_;
  std::optional<SurfaceTopology> surface_;
  Vec3 radii_;
  double feature_size_ = 0;
  double flush_tolerance_ = 0;
  double thickness_ = 0;
};

}  // namespace cairn
