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
    Vec3 sum;
    for (const auto& [face, weight] : topology_->nodes[n].faces)
      sum -= weight * faces_[face].normal;
    inward_[n] = sum;
  }
}

double Surface::facing_area(int node, const Vec3& direction) const {
  double area = 0;
  for (const auto& around : topology_->nodes[node].faces) {
    const Vec3 vector = area_vector(positions_, topology_->faces[around.face].nodes);
    area += std::max(0.0, dot(vector, direction)) / 4;
  }
  return area;
}

}  // namespace cairn
