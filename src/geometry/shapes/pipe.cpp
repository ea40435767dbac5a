#include "geometry/shapes/pipe.hpp"

#include <cassert>
#include <cmath>
#include <numbers>

namespace cairn {

Facets pipe_facets(double inner_radius, double thickness, double length, int facets) {
  assert(inner_radius > 0 && thickness > 0 && length > 0 && facets >= 3);
  const double outer_radius = inner_radius + thickness;
  const Vec3 half{0, 0, length / 2};
  Facets pipe;
  for (int i = 0; i < facets; ++i) {
    // The four corners of the wall's section, each joined to the next section's.
    const double angle = 2 * std::numbers::pi * i / facets;
    const Vec3 radial{std::cos(angle), std::sin(angle), 0};
    pipe.nodes.insert(pipe.nodes.end(),
                      {inner_radius * radial - half, inner_radius * radial + half,
                       outer_radius * radial + half, outer_radius * radial - half});
    const int here = 4 * i;
    const int next = 4 * ((i + 1) % facets);
    for (int from = 0; from < 4; ++from) {
      const int to = (from + 1) % 4;
      pipe.faces.push_back({here + from, here + to, next + to, next + from});
    }
  }
  return pipe;
}

}  // namespace cairn
