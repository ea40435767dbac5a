#pragma once

#include <memory>
#include <span>
#include <vector>

#include "body/assembly.hpp"
#include "body/compliance.hpp"
#include "body/mass_properties.hpp"
#include "body/material.hpp"
#include "geometry/surface_topology.hpp"
#include "mesh/mesh.hpp"

namespace cairn {

/// What equal finite-element bodies share: the mesh, M, K and the factors of
/// A₀ = M + (η h / 2 + h² / 4) K. All are in the body's own frame, whose origin is the centre of
/// mass.
class Prototype {
 public:
  /// `piece` is one connected mesh, anywhere in space.
  Prototype(const Mesh& piece, const Material& material, double time_step);
  Prototype(const Prototype&) = delete;
  Prototype& operator=(const Prototype&) = delete;
  ~Prototype() = default;

  /// The nodes of the surface come first.
  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] int node_count() const { return static_cast<int>(mesh_.nodes.size()); }
  [[nodiscard]] int surface_node_count() const { return static_cast<int>(surface_.nodes.size()); }
  [[nodiscard]] const Material& material() const { return material_; }
  [[nodiscard]] const MassProperties& inertia() const { return inertia_; }
  [[nodiscard]] const SurfaceTopology& surface() const { return surface_; }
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

  Mesh mesh_;
  Material material_;
  MassProperties inertia_;
  SurfaceTopology surface_;
  BodyMatrix mass_;
  BodyMatrix stiffness_;
  std::unique_ptr<Compliance> compliance_;
  std::unique_ptr<Compliance> rigid_compliance_;
  std::vector<ElementMeans> elements_;
};

}  // namespace cairn
