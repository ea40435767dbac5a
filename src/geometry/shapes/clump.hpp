#pragma once

#include <span>
#include <vector>

#include "core/mat3.hpp"

namespace cairn {

/// The space that some spheres fill together. They may overlap.
struct Clump {
  struct Part {
    Vec3 centre{};
    double radius = 0;
  };

  Clump(std::span<const Vec3> centres, std::span<const double> radii);

  /// Moves each point x to scale · x + shift.
  void transform(double scale, const Vec3& shift);

  std::vector<Part> parts;
  double volume = 0;
  Vec3 centre{};
  Mat3 second_moment{};  ///< ∫ r rᵀ dV, about the centre
};

}  // namespace cairn
