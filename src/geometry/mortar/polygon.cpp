#include "geometry/mortar/polygon.hpp"

#include <algorithm>
#include <cmath>

namespace cairn {

void ConvexPolygon::clip_to(const ConvexPolygon& window, double rounding) {
  for (int side = 0; side < window.size() && size_ > 0; ++side) {
    const Vec2 start = window[side];
    const Vec2 along = window[side + 1 < window.size() ? side + 1 : 0] - start;
    const double margin = rounding * (std::abs(along.x) + std::abs(along.y));
    std::array<double, 8> heights{};  // above the side, times its length
    double lowest = 0;
    double highest = 0;
    for (int i = 0; i < size_; ++i) {
      heights[i] = cross(along, vertices_[i] - start);
      lowest = std::min(lowest, heights[i]);
      highest = std::max(highest, heights[i]);
    }
    if (highest <= margin) size_ = 0;
    if (lowest >= -margin) continue;

    ConvexPolygon kept;
    for (int i = 0, before = size_ - 1; i < size_; before = i++) {
      if (std::min(heights[before], heights[i]) < -margin &&
          std::max(heights[before], heights[i]) > margin) {
        const double share = heights[before] / (heights[before] - heights[i]);
        kept.add(vertices_[before] + share * (vertices_[i] - vertices_[before]));
      }
      if (heights[i] >= -margin) kept.add(vertices_[i]);
    }
    *this = kept;
  }
}

}  // namespace cairn
