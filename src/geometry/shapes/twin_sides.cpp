#include "geometry/shapes/twin_sides.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/rotation.hpp"

namespace cairn {
namespace {

struct EdgeUse {
  int low = 0;  ///< the edge's nodes
  int high = 0;
  FaceSide side;
  bool rising = false;  ///< the side runs from low to high, so its face looks to greater angles
  double angle = 0;     ///< of the face, about the edge
};

void sort_by_angle(std::span<const Vec3> positions, std::span<const Facet> faces,
                   std::span<EdgeUse> uses) {
  const Vec3& origin = positions[uses[0].low];
  const Mat3 frame = frame_around(normalized(positions[uses[0].high] - origin));
  for (EdgeUse& use : uses) {
    const Facet& face = faces[use.side.face];
    const Vec3 wing = frame * (positions[face[(use.side.index + 2) % side_count(face)]] - origin);
    use.angle = std::atan2(wing[1], wing[0]);
  }
  // Of a triangle's front and back, the one that looks to lesser angles goes first.
  std::ranges::sort(
      uses, {}, [](const EdgeUse& use) { return std::tie(use.angle, use.rising, use.side.face); });
}

}  // namespace

std::vector<std::array<FaceSide, 4>> twin_sides(std::span<const Vec3> positions,
                                                std::span<const Facet> faces) {
  std::vector<EdgeUse> all;
  for (int f = 0; f < std::ssize(faces); ++f) {
    const int sides = side_count(faces[f]);
    for (int index = 0; index < sides; ++index) {
      const int from = faces[f][index];
      const int to = faces[f][(index + 1) % sides];
      all.push_back({std::min(from, to), std::max(from, to), {f, index}, from < to});
    }
  }
  std::ranges::sort(all, {}, [](const EdgeUse& use) { return std::tie(use.low, use.high); });

  std::vector<std::array<FaceSide, 4>> twins(faces.size());
  for (auto first = all.begin(); first != all.end();) {
    const auto last = std::find_if(first, all.end(), [&](const EdgeUse& use) {
      return use.low != first->low || use.high != first->high;
    });
    const std::span uses(first, last);
    if (uses.size() > 2) sort_by_angle(positions, faces, uses);
    for (std::size_t i = 0; i < uses.size(); ++i) {
      const EdgeUse& use = uses[i];
      const EdgeUse& next = uses[(i + 1) % uses.size()];
      if (!use.rising || next.rising) continue;
      twins[use.side.face][use.side.index] = next.side;
      twins[next.side.face][next.side.index] = use.side;
    }
    first = last;
  }
  return twins;
}

}  // namespace cairn
