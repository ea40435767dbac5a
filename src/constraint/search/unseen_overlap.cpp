#include "constraint/search/unseen_overlap.hpp"

#include <algorithm>

#include "geometry/intrusion.hpp"

namespace cairn {
namespace {

const CollisionShape& shape_of(const Bodies& bodies, int body) {
  return bodies.all()[body].collision_shape();
}

}  // namespace

bool is_second_thinner(const Bodies& bodies, const ContactPartners& pair) {
  return !pair.on_obstacle() && shape_of(bodies, pair.second_body).thickness() <
                                    shape_of(bodies, pair.first_body).thickness();
}

double thickness_of(const Bodies& bodies, const ContactPartners& pair) {
  return shape_of(bodies, is_second_thinner(bodies, pair) ? pair.second_body : pair.first_body)
      .thickness();
}

double unseen_overlap(const Bodies& bodies, const NearPair& pair,
                      const std::array<IndexedShape, 2>& shapes, double offset) {
  // Facets stand out from a curved hole, and those of a fit cut each other by right.
  double excused = offset != 0 ? offset + pair.memory.mismatch() : 0;
  for (const IndexedShape& posed : shapes) {
    if (posed.index != nullptr) excused += posed.index->surface->topology().sag;
  }
  const double notable = notable_overlap(bodies) * thickness_of(bodies, pair);
  const double seen = std::max(0.0, pair.overlap - offset);
  const double least = excused + (seen > notable ? missed_overlap_ratio * seen : notable);
  const int first = is_second_thinner(bodies, pair) ? 1 : 0;
  const double depth = intrusion_depth(shapes[first], shapes[1 - first], least);
  return depth > 0 ? depth - excused : 0;
}

}  // namespace cairn
