#pragma once

#include <vector>

#include "geometry/facets.hpp"

namespace cairn {

/// The unit sphere as a cube whose faces, of n × n quadrilaterals for n = `divisions`, are blown up
/// onto it. It has 6 n² + 2 nodes. For an even n, the ends of the three axes are among them.
[[nodiscard]] Facets unit_sphere(int divisions);

/// Adds `faces` to `all`, with their nodes numbered from `first_node`.
void append_faces(std::vector<Facet>& all, const std::vector<Facet>& faces, int first_node);

}  // namespace cairn
