#pragma once

#include <span>
#include <vector>

#include "body/elements/body_pattern.hpp"
#include "body/elements/solid_element.hpp"
#include "body/elements/step_weights.hpp"
#include "material/material.hpp"
#include "mesh/mesh.hpp"

namespace cairn {

/// Whether a tangent has the part that stress gives it. Without it, A is always positive definite.
enum class GeometricStiffness : bool { left_out, included };

/// The elements of one body in the total Lagrangian form, of Saint Venant and Kirchhoff's material.
///
/// A node is at X + d, with X in the mesh, so d includes the body's rotation. With F = I + ∂d/∂X
/// and Green's strain E = (Fᵀ F − I) / 2, the stress is S = λ tr(E) I + 2 G E. Damping adds the
/// stress of η Ė, which is zero in a rigid spin. Any number of threads may use one object at once.
class LagrangianElements {
 public:
  /// `materials` has an entry for each block, or one for all.
  LagrangianElements(const Mesh& mesh, std::span<const Material> materials);

  /// The same as that of ElementModel::step_matrix().
  [[nodiscard]] const BodyPattern& pattern() const { return pattern_; }

  /// Sets `forces` to the internal force with damping, which is K d + C ḋ at small strain. Unless
  /// `step_values` is empty, sets it to A = M + damping · C(d) + stiffness · K(d) in the order of
  /// pattern(). K is the derivative of the elastic force, and C is η times its material part.
  /// With `offsets` the force is that at d + offsets, linearised about d.
  void evaluate(std::span<const Vec3> displacements, std::span<const Vec3> rates,
                StepWeights weights, std::span<Vec3> forces, std::span<double> step_values,
                GeometricStiffness geometric = GeometricStiffness::included,
                std::span<const Vec3> offsets = {}) const;

  /// ∫ S : E / 2 dV
  [[nodiscard]] double strain_energy(std::span<const Vec3> displacements) const;

  /// ∫ η ΔS : ΔE dV, for the changes of the strain and its stress between two displacements.
  [[nodiscard]] double damping_form(std::span<const Vec3> start, std::span<const Vec3> end) const;

  /// The mean of Cauchy's stress F S Fᵀ / det F over each deformed element.
  [[nodiscard]] std::vector<Mat3> element_stresses(std::span<const Vec3> displacements) const;

  /// Cauchy's stress at each node, extrapolated from each of its elements and averaged.
  [[nodiscard]] std::vector<Mat3> nodal_stresses(std::span<const Vec3> displacements) const;

 private:
  struct Part {
    SolidElement solid;
    double damping = 0;        ///< η
    std::vector<int> offsets;  ///< of its blocks in the rows of the pattern
  };

  BodyPattern pattern_;
  std::vector<double> mass_values_;
  std::vector<Part> parts_;
};

}  // namespace cairn
