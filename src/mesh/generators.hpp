#pragma once

#include <array>

#include "mesh/mesh.hpp"

namespace cairn {

/// A box centred on the origin, with `elements` equal hexahedra along each axis.
[[nodiscard]] Mesh box_mesh(const Vec3& size, const std::array<int, 3>& elements);

/// Separate cubes on a lattice, x fastest, `gap` apart. The lowest corner is the origin.
[[nodiscard]] Mesh cube_stack_mesh(const std::array<int, 3>& count, double edge, int elements,
                                   double gap);

}  // namespace cairn
