#pragma once

#include <span>

namespace cairn {

/// An isotropic linear-elastic solid.
struct Material {
  double density = 0;
  double young_modulus = 0;
  double poisson_ratio = 0;  ///< in (−1, 0.5)
  double damping = 0;        ///< η of the damping matrix ηK, a time

  bool operator==(const Material&) const = default;
};

/// `materials` has an entry for each block of a mesh, or one for all.
inline const Material& material_of(std::span<const Material> materials, int block) {
  return materials[materials.size() == 1 ? 0 : block];
}

}  // namespace cairn
