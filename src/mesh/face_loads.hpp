#pragma once

#include <array>
#include <span>

#include "core/element_face.hpp"
#include "core/vec3.hpp"

namespace cairn {

// `positions` holds all the mesh's nodes. Entry i of a result is for face.node(i), and the rest are
// zero. On a quadratic face, the entries of the corners are zero or negative.

/// ∫ Nᵢ n dA with the outward normal n, so a pressure p gives the forces −p times these. Exact.
[[nodiscard]] std::array<Vec3, 8> nodal_areas(std::span<const Vec3> positions,
                                              const ElementFace& face);

/// ∫ Nᵢ dA, so a uniform traction t gives the forces t times these. Exact for a flat face.
[[nodiscard]] std::array<double, 8> nodal_shares(std::span<const Vec3> positions,
                                                 const ElementFace& face);

}  // namespace cairn
