#pragma once

#include <span>
#include <vector>

#include "mesh/shape_functions.hpp"

namespace cairn {

/// A quadrature point in natural coordinates.
struct NaturalPoint {
  Vec3 position{};
  double weight = 0;
  ShapeFunctions shape{};
};

/// Where strain is sampled: 8 points for HEX8, 27 for HEX20, 1 for TET4, 4 for TET10, 6 for WEDGE6
/// and 8 for PYRAMID5. None leaves a mode without energy.
[[nodiscard]] std::span<const NaturalPoint> stiffness_rule(ElementType type);
inline constexpr int max_stiffness_points = 27;

/// Exact for ∫ dV and ∫ ∇Nᵢ dV on an element of any shape. Only for TET10 is it not the rule above.
[[nodiscard]] std::span<const NaturalPoint> volume_rule(ElementType type);

/// Exact for ∫ Nᵢ Nⱼ dV on an element of any shape.
[[nodiscard]] std::span<const NaturalPoint> mass_rule(ElementType type);

/// 3 × 3 points on the face of a hexahedron or tetrahedron where ξ₂ is least.
[[nodiscard]] std::vector<NaturalPoint> base_rule(ElementType type);

}  // namespace cairn
