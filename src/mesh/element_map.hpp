#pragma once

#include <array>

#include "core/mat3.hpp"
#include "mesh/mesh.hpp"
#include "mesh/quadrature.hpp"

namespace cairn {

/// x(ξ) = Σ Nᵢ(ξ) xᵢ, from an element's natural coordinates to space.
class ElementMap {
 public:
  ElementMap(const Mesh& mesh, const Element& element);

  /// x less the position of the element's first node.
  [[nodiscard]] Vec3 offset(const ShapeFunctions& shape) const;

  /// J = ∂x/∂ξ
  [[nodiscard]] Mat3 jacobian(const ShapeFunctions& shape) const;

  /// The point's weight times det J.
  [[nodiscard]] double volume(const NaturalPoint& point) const {
    return point.weight * determinant(jacobian(point.shape));
  }

  /// ∫ ∇Nᵢ dV / ∫ dV
  [[nodiscard]] std::array<Vec3, max_element_nodes> mean_gradients() const;

  /// Whether the element is inverted, folded or flat: det J is not positive at a point of the
  /// stiffness rule, or is negative at a corner. A quadratic element is tried at the points of the
  /// mass rule and not at its corners, where a mesher's curved edges may cross harmlessly.
  [[nodiscard]] bool is_inverted() const;

 private:
  ElementType type_;
  /// From the first node, so that a distant origin costs no digits.
  std::array<Vec3, max_element_nodes> offsets_;
};

}  // namespace cairn
