#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "body/elements/assembly.hpp"
#include "body/elements/compliance/compliance.hpp"
#include "body/elements/step_weights.hpp"
#include "body/mass_properties.hpp"
#include "material/material.hpp"
#include "mesh/mesh.hpp"

namespace cairn {

/// M, K and the factors of the step's matrix A₀ for a mesh at small strain, in its own frame.
class ElementModel {
 public:
  /// Gives A₀⁻¹ for A₀ without supports.
  using Inverter = std::function<std::unique_ptr<Compliance>(const BodyMatrix&)>;

  /// The first two arguments must outlive this object. `materials` has an entry for each block, or
  /// one for all. Without `weights` it factorises nothing, and answers as a rigid body, until
  /// set_weights(). Without `invert` it always does.
  ElementModel(const Mesh& mesh, const MassProperties& inertia, std::span<const Material> materials,
               std::optional<StepWeights> weights, Inverter invert);

  /// Makes A₀ that of other weights, and factorises it again unless they and the supports are
  /// the same.
  void set_weights(StepWeights weights, bool has_other_supports = false);
  [[nodiscard]] const StepWeights& weights() const { return weights_; }

  [[nodiscard]] const BodyMatrix& mass() const { return mass_; }
  [[nodiscard]] const BodyMatrix& stiffness() const { return stiffness_; }
  /// C, as a matrix and a factor on it.
  [[nodiscard]] std::pair<const BodyMatrix&, double> damping() const {
    return {damping_ ? *damping_ : stiffness_, damping_ ? 1 : materials_.front().damping};
  }

  /// A₀ without supports, in the pattern of K. It takes no memory until the first call.
  [[nodiscard]] const BodyMatrix& step_matrix() const;
  /// The same, which is not kept.
  [[nodiscard]] BodyMatrix sum_step_matrix() const;

  /// Adds M to values in the pattern of K.
  void add_mass_to(std::span<double> values) const;

  /// The elastic one is A₀⁻¹ on the free unknowns, and zero in the rows and columns of the held.
  [[nodiscard]] const Compliance& compliance(Response response = Response::elastic) const {
    return response == Response::elastic && compliance_ ? *compliance_ : *rigid_compliance_;
  }

  /// Counts the factorisations, each of which replaces the elastic compliance.
  [[nodiscard]] int version() const { return version_; }

  /// forces = K d + C ḋ, for one or more bodies stored one after the other.
  void internal_force(std::span<const Vec3> displacements, std::span<const Vec3> rates,
                      std::span<Vec3> forces) const;

  /// The mean stress in each element, in space, for these displacements in the body's frame.
  [[nodiscard]] std::vector<Mat3> element_stresses(std::span<const Vec3> displacements,
                                                   const Mat3& rotation) const;

  /// The same at each node, extrapolated from each of its elements and averaged.
  [[nodiscard]] std::vector<Mat3> nodal_stresses(std::span<const Vec3> displacements,
                                                 const Mat3& rotation) const;

  /// Of any element's mean strain, or of the part of Green's strain that the small one leaves out.
  [[nodiscard]] double greatest_strain(std::span<const Vec3> displacements) const;

  /// The mean of the elements' `stresses` by volume. It is collective for a piece.
  [[nodiscard]] Mat3 volume_mean(std::span<const Mat3> stresses) const;

 private:
  void factorise();

  const Mesh& mesh_;
  Inverter invert_;
  std::vector<Material> materials_;
  StepWeights weights_;
  int version_ = 0;
  BodyMatrix mass_;
  BodyMatrix stiffness_;
  std::optional<BodyMatrix> damping_;  ///< C, unless one η makes it a multiple of K
  mutable std::unique_ptr<BodyMatrix> step_matrix_;
  mutable std::once_flag step_matrix_made_;
  std::unique_ptr<Compliance> compliance_;
  std::unique_ptr<Compliance> rigid_compliance_;
  Sharers sharers_;
  std::vector<double> volumes_;
  std::vector<Vec3> mean_gradients_;  ///< of each node's shape function, element by element
};

}  // namespace cairn
