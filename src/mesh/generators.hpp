#pragma once

#include <array>

#include "mesh/mesh.hpp"

namespace cairn {

/// A box centred on the origin, with `elements` equal cells along each axis. A cell is one
/// hexahedron, two wedges that stand along z, six tetrahedra or six pyramids. The box's faces are
/// side sets and node sets with the ids 1 to 6: xmin, xmax, ymin, ymax, zmin and zmax.
[[nodiscard]] Mesh box_mesh(const Vec3& size, const std::array<int, 3>& elements,
                            ElementType type = ElementType::hex8);

/// Separate cubes on a lattice, x fastest, `gap` apart. The lowest corner is the origin.
[[nodiscard]] Mesh cube_stack_mesh(const std::array<int, 3>& count, double edge, int elements,
                                   double gap);

}  // namespace cairn
