#include "geometry/surface.hpp"

#include <algorithm>

namespace cairn {

void Surface::move_to(std::span<const Vec3> positions) {
  positions_ = positions.first(topology_->nodes.size());
  bounds_ = BoundingBox::around(positions_);
  faces_.resize(topology_->faces.size());
  inward_.resize(positions_.size());
  for (std::size_t f = 0; f < faces_.size(); ++f) {
    faces_[f] = BilinearFace(positions_, topology_->faces[f].nodes);
  }
  for (std::size_t n = 0; n < inward_.size(); ++n) {
    const SurfaceTopology::Node& node = topology_->nodes[n];
    Vec3 sum;
    if (node.edge_weight > 0) {
      for (const int next : node.neighbours) {
        sum += node.edge_weight * normalized(positions_[next] - positions_[n]);
      }
    } else {
      for (const auto& [face, weight] : node.faces) sum -= weight * faces_[face].normal;
    }
    inward_[n] = sum;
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
