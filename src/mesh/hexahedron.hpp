#pragma once

#include <array>

#include "core/vec3.hpp"

namespace cairn {

/// The trilinear shape functions of an element at one quadrature point.
struct QuadraturePoint {
  double volume = 0;  ///< the weight times det J
  std::array<double, 8> values{};
  std::array<Vec3, 8> gradients{};  ///< with respect to position
};

/// The 2×2×2 Gauss rule on an element.
[[nodiscard]] std::array<QuadraturePoint, 8> gauss_points(const std::array<Vec3, 8>& corners);

[[nodiscard]] double hexahedron_volume(const std::array<Vec3, 8>& corners);

/// Whether the element is inverted, folded or flat: det J is not positive at a Gauss point, or is
/// negative at a corner.
[[nodiscard]] bool is_inverted(const std::array<Vec3, 8>& corners);

}  // namespace cairn
