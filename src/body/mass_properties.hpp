#pragma once

#include <span>
#include <vector>

#include "body/collision_shape.hpp"
#include "body/sharers.hpp"
#include "core/mat3.hpp"
#include "material/material.hpp"

namespace cairn {

/// A rigid motion, or a change of one.
struct Twist {
  Vec3 velocity{};
  Vec3 spin{};

  [[nodiscard]] Vec3 at(const Vec3& arm) const { return velocity + cross(spin, arm); }
};

struct MassProperties {
  double mass = 0;
  Vec3 centre{};
  Mat3 second_moment{};  ///< ∫ ρ r rᵀ, about the centre
  Mat3 inverse_inertia{};

  // For a mesh, with the consistent mass M and the shape function Nᵢ of each node:
  std::vector<double> node_masses{};  ///< ∫ ρ Nᵢ
  std::vector<Vec3> node_moments{};   ///< ∫ ρ Nᵢ (X − centre)
  /// Of a piece of a mesh, the two lists are over its own elements, and the rest is the whole's.
  Sharers sharers{};

  /// What impulses at these arms from the centre do to the body if it is rigid.
  [[nodiscard]] Twist respond(std::span<const Vec3> arms, std::span<const Vec3> impulses) const;

  /// Takes out of the velocities of the nodes, which are at `arms`, the rigid motion that has their
  /// momenta.
  void remove_rigid_part(std::span<const Vec3> arms, std::span<Vec3> velocities) const;
};

/// The tensor of inertia, from ∫ ρ r rᵀ.
constexpr Mat3 inertia_from(const Mat3& second_moment) {
  return Mat3::diagonal(trace(second_moment)) - second_moment;
}

/// `materials` has an entry for each block of a mesh, or one for all.
[[nodiscard]] MassProperties mass_properties(const Mesh& mesh, std::span<const Material> materials);
[[nodiscard]] MassProperties mass_properties(const Solid& solid,
                                             std::span<const Material> materials);

[[nodiscard]] MassProperties mass_properties(const Mesh& mesh, double density);
[[nodiscard]] MassProperties mass_properties(const Solid& solid, double density);

}  // namespace cairn
