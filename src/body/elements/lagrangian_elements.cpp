#include "body/elements/lagrangian_elements.hpp"

#include <algorithm>

#include "body/elements/matrix_values.hpp"
#include "body/elements/nodal_smoothing.hpp"

namespace cairn {
namespace {

/// F, E and the elastic S at the points of one element.
struct PointStates {
  PointTensors deformation;
  PointTensors strain;
  PointTensors stress;

  void update(const SolidElement& solid, std::span<const Vec3> displacements) {
    solid.field_gradients(displacements, deformation);
    for (int p = 0; p < solid.point_count(); ++p) {
      // E from ∂d/∂X and not from F, so that a small strain keeps its digits.
      const Mat3 gradient = deformation[p];
      strain[p] = symmetric_part(gradient) + 0.5 * (transposed(gradient) * gradient);
      deformation[p] += Mat3::identity();
    }
    solid.stresses(strain, stress);
  }

  /// F S Fᵀ, which is det F times Cauchy's stress.
  [[nodiscard]] Mat3 kirchhoff_stress(int point) const {
    return deformation[point] * stress[point] * transposed(deformation[point]);
  }
};

/// P = F S, where S has the stress of η Ė = η sym(Fᵀ Ḟ) too. Offsets with the gradient O add the
/// stress of sym(Fᵀ O) to that, and to P the geometric term O S.
void find_nominal_stresses(const SolidElement& solid, const PointStates& states, double damping,
                           std::span<const Vec3> rates, std::span<const Vec3> offsets,
                           GeometricStiffness geometric, PointTensors& nominal) {
  PointTensors offset{};
  if (!offsets.empty()) solid.field_gradients(offsets, offset);
  if (damping != 0) solid.field_gradients(rates, nominal);
  for (int p = 0; p < solid.point_count(); ++p) {
    const Mat3 change = damping != 0 ? offset[p] + damping * nominal[p] : offset[p];
    nominal[p] = states.strain[p] + transposed(states.deformation[p]) * change;
  }
  solid.stresses(nominal, nominal);
  for (int p = 0; p < solid.point_count(); ++p) {
    nominal[p] = states.deformation[p] * nominal[p];
    if (geometric == GeometricStiffness::included) nominal[p] += offset[p] * states.stress[p];
  }
}

}  // namespace

LagrangianElements::LagrangianElements(const Mesh& mesh, std::span<const Material> materials)
    : pattern_(BodyPattern::full_blocks(mesh)), mass_values_(pattern_.columns.size()) {
  add_mass(mesh, materials, 1, pattern_, mass_values_);
  parts_.reserve(mesh.elements.size());
  for (const Element& element : mesh.elements) {
    const Material& material = material_of(materials, element.block);
    parts_.push_back({SolidElement(mesh, element, material), material.damping,
                      std::vector<int>(element.size() * element.size())});
    pattern_.find_blocks(element, parts_.back().offsets);
  }
}

void LagrangianElements::evaluate(std::span<const Vec3> displacements, std::span<const Vec3> rates,
                                  StepWeights weights, std::span<Vec3> forces,
                                  std::span<double> step_values, GeometricStiffness geometric,
                                  std::span<const Vec3> offsets) const {
  std::ranges::fill(forces, Vec3{});
  if (!step_values.empty()) std::ranges::copy(mass_values_, step_values.begin());
  PointStates states;
  PointTensors nominal;
  SolidElement::Workspace workspace;
  for (const auto& [solid, damping, blocks] : parts_) {
    states.update(solid, displacements);
    find_nominal_stresses(solid, states, damping, rates, offsets, geometric, nominal);
    solid.add_forces(nominal, forces);

    SolidElement::Tangent tangent{states.deformation,
                                  weights.damping * damping + weights.stiffness};
    if (step_values.empty() || tangent.material_weight == 0) continue;
    if (geometric == GeometricStiffness::included) {
      for (int p = 0; p < solid.point_count(); ++p) {
        states.stress[p] = weights.stiffness * states.stress[p];
      }
      tangent.stress = &states.stress;
    }
    solid.add_tangent(tangent, pattern_, blocks, step_values, workspace);
  }
}

double LagrangianElements::strain_energy(std::span<const Vec3> displacements) const {
  PointStates states;
  double energy = 0;
  for (const Part& part : parts_) {
    states.update(part.solid, displacements);
    // S does no work on the incompatible modes, so their strain may be left out.
    for (int p = 0; p < part.solid.point_count(); ++p) {
      energy += part.solid.volume(p) * contraction(states.stress[p], states.strain[p]) / 2;
    }
  }
  return energy;
}

double LagrangianElements::damping_form(std::span<const Vec3> start,
                                        std::span<const Vec3> end) const {
  PointStates before;
  PointStates after;
  double form = 0;
  for (const Part& part : parts_) {
    if (part.damping == 0) continue;
    before.update(part.solid, start);
    after.update(part.solid, end);
    for (int p = 0; p < part.solid.point_count(); ++p) {
      form += part.damping * part.solid.volume(p) *
              contraction(after.stress[p] - before.stress[p], after.strain[p] - before.strain[p]);
    }
  }
  return form;
}

std::vector<Mat3> LagrangianElements::element_stresses(std::span<const Vec3> displacements) const {
  PointStates states;
  std::vector<Mat3> stresses;
  stresses.reserve(parts_.size());
  for (const Part& part : parts_) {
    states.update(part.solid, displacements);
    Mat3 sum;
    double volume = 0;
    for (int p = 0; p < part.solid.point_count(); ++p) {
      sum += part.solid.volume(p) * states.kirchhoff_stress(p);
      volume += part.solid.volume(p) * determinant(states.deformation[p]);
    }
    stresses.push_back(1 / volume * sum);
  }
  return stresses;
}

std::vector<Mat3> LagrangianElements::nodal_stresses(std::span<const Vec3> displacements) const {
  NodalSmoothing smoothing(displacements.size());
  PointStates states;
  PointTensors cauchy;
  for (const Part& part : parts_) {
    states.update(part.solid, displacements);
    for (int p = 0; p < part.solid.point_count(); ++p) {
      cauchy[p] = 1 / determinant(states.deformation[p]) * states.kirchhoff_stress(p);
    }
    smoothing.add(part.solid.nodes(), cauchy);
  }
  return smoothing.means();
}

}  // namespace cairn
