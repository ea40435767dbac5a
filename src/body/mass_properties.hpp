#pragma once

#include <vector>

#include "core/mat3.hpp"
#include "mesh/mesh.hpp"

namespace cairn {

struct MassProperties {
  double mass = 0;
  Vec3 centre{};
  Mat3 inertia{};  ///< about the centre

  // With the consistent mass M and the shape function Nᵢ of each node:
  std::vector<double> node_masses{};  ///< ∫ ρ Nᵢ
  std::vector<Vec3> node_moments{};   ///< ∫ ρ Nᵢ (X − centre)
};

[[nodiscard]] MassProperties mass_properties(const Mesh& mesh, double density);

}  // namespace cairn
