#include "body/collision_shape.hpp"

#include <algorithm>

#include "mesh/topology.hpp"

namespace cairn {

CollisionShape::CollisionShape(const Solid& solid, Kinematics kinematics) {
  if (const auto* radii = std::get_if<Radii>(&solid)) {
    radii_ = radii->lengths;
    thickness_ = feature_size_ = 2 * std::ranges::min(radii_.components);
    flush_tolerance_ = feature_size_ / 2000;
    return;
  }
  if (const auto* facets = std::get_if<Facets>(&solid)) {
    mesh_.nodes = facets->nodes;
    surface_.emplace(mesh_.nodes, facets->faces);
  } else {
    mesh_ = with_boundary_nodes_first(std::get<Mesh>(solid));
    surface_.emplace(mesh_.nodes, boundary_faces(mesh_));
  }
  surface_->stays_flat = kinematics != Kinematics::finite_element;
  feature_size_ = surface_->mean_edge;
  flush_tolerance_ = surface_->flush_tolerance;
  thickness_ = surface_->thickness;
}

std::vector<Facet> CollisionShape::facets() const {
  std::vector<Facet> facets(surface_->faces.size());
  std::ranges::transform(surface_->faces, facets.begin(), &SurfaceTopology::Face::nodes);
  return facets;
}

BoundingBox CollisionShape::bounds(const Mat3& placing) const {
  if (is_round()) return Ellipsoid::with_axes({}, axes(placing)).bounds();
  BoundingBox box;
  for (int node = 0; node < surface_node_count(); ++node) box.include(placing * mesh_.nodes[node]);
  return box;
}

}  // namespace cairn
