#pragma once

#include <array>

#include "core/vec3.hpp"
#include "mesh/element.hpp"

namespace cairn {

/// The shape functions Nᵢ of an element at one point, and their gradients.
struct ShapeFunctions {
  std::array<double, max_element_nodes> values{};
  std::array<Vec3, max_element_nodes> gradients{};
};

/// Nᵢ and ∂Nᵢ/∂ξ at the natural coordinates ξ, which range over:
///   hexahedra    [−1, 1]³
///   tetrahedra   ξᵢ ≥ 0, Σ ξᵢ ≤ 1
///   wedges       that triangle × [−1, 1]
///   pyramids     [−1, 1]³, with the face ξ₂ = 1 collapsed into the apex
[[nodiscard]] ShapeFunctions shape_functions(ElementType type, const Vec3& natural);

/// The natural coordinates of a node.
[[nodiscard]] Vec3 natural_node(ElementType type, int node);

/// The element that has only the corners.
constexpr ElementType linear_type(ElementType type) {
  if (type == ElementType::hex20) return ElementType::hex8;
  return type == ElementType::tet10 ? ElementType::tet4 : type;
}

}  // namespace cairn
