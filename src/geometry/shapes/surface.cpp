#include "geometry/shapes/surface.hpp"

#include <algorithm>
#include <memory>

#include "geometry/faceted/normal_cones.hpp"

namespace cairn {

void Surface::move_to(std::span<const Vec3> positions) {
  positions_ = positions.first(topology_->nodes.size());
  bounds_ = BoundingBox::around(positions_);
  faces_.resize(topology_->faces.size());
  nodes_.resize(positions_.size());
  ridges_.resize(topology_->ridges.size());
  for (std::size_t f = 0; f < faces_.size(); ++f) {
    std::construct_at(&faces_[f], positions_, topology_->faces[f].nodes);
  }
  for (std::size_t n = 0; n < nodes_.size(); ++n) {
    const SurfaceTopology::Node& node = topology_->nodes[n];
    Vec3 sum;
    if (node.edge_weight > 0) {
      for (const int next : node.neighbours) {
        sum += node.edge_weight * normalized(positions_[next] - positions_[n]);
      }
    } else {
      for (const auto& [face, weight] : node.faces) sum -= weight * faces_[face].normal;
    }
    // A sheet's rim looks both ways. Any other node must have its body in front of it.
    nodes_[n] = {positions_[n], sum, node.on_rim ? -node_cone_slack : 0};
  }
  for (std::size_t r = 0; r < ridges_.size(); ++r) {
    const auto& [ends, sides, runs] = topology_->ridges[r];
    const Vec3 edge = positions_[ends[1]] - positions_[ends[0]];
    const double share = 1 / norm(edge);
    ridges_[r] = {positions_[ends[0]], edge, {runs[0] > 0 ? 0 : share, runs[1] > 0 ? 0 : share}};
  }
}

double Surface::facing_area(int node, const Vec3& direction) const {
  double area = 0;
  for (const auto& around : topology_->nodes[node].faces) {
    const Facet& face = topology_->faces[around.face].nodes;
    area += std::max(0.0, dot(area_vector(positions_, face), direction)) / side_count(face);
  }
  return area;
}

}  // namespace cairn
