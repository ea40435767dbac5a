#pragma once

#include <memory>
#include <span>
#include <vector>

#include "body/elements/assembly.hpp"
#include "body/elements/compliance.hpp"
#include "body/mass_properties.hpp"
#include "body/material.hpp"
#include "geometry/surface_topology.hpp"
#include "mesh/mesh.hpp"

namespace cairn {

/// M, K and the factors of A₀ = M + stiffness_weight · K for a mesh, in its own frame.
class ElementModel {
 public:
  /// The first three arguments must outlive this object.
  ElementModel(const Mesh& mesh, const SurfaceTopology& surface, const MassProperties& inertia,
               const Material& material, double stiffness_weight);

  [[nodiscard]] const BodyMatrix& mass() const { return mass_; }
  [[nodiscard]] const BodyMatrix& stiffness() const { return stiffness_; }
  [[nodiscard]] const Compliance& compliance(Response response = Response::elastic) const {
    return response == Response::elastic ? *compliance_ : *rigid_compliance_;
  }

  /// The mean stress in each element, in space, for these displacements in the body's frame.
  [[nodiscard]] std::vector<Mat3> element_stresses(std::span<const Vec3> displacements,
                                                   const Mat3& rotation) const;

  /// The mean of `stresses` by volume.
  [[nodiscard]] Mat3 volume_mean(std::span<const Mat3> stresses) const;

 private:
  struct ElementMeans {
    double volume = 0;
    std::array<Vec3, 8> gradients{};
  };

  const Mesh& mesh_;
  Material material_;
  BodyMatrix mass_;
  BodyMatrix stiffness_;
  std::unique_ptr<Compliance> compliance_;
  std::unique_ptr<Compliance> rigid_compliance_;
  std::vector<ElementMeans> elements_;
};

}  // namespace cairn
