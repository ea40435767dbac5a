#include "body/elements/element_model.hpp"

#include <algorithm>
#include <functional>

#include "body/elements/many_products.hpp"
#include "body/elements/matrix_values.hpp"
#include "body/elements/nodal_smoothing.hpp"
#include "body/elements/solid_element.hpp"
#include "core/chunks.hpp"

namespace cairn {
namespace {

BodyMatrix mass_matrix(const Mesh& mesh, std::span<const Material> materials) {
  const BodyPattern pattern = BodyPattern::diagonal_blocks(mesh);
  return {pattern,
          [&](std::span<double> values) { add_mass(mesh, materials, 1, pattern, values); }};
}

BodyMatrix stiffness_matrix(const Mesh& mesh, std::span<const Material> materials) {
  const BodyPattern pattern = BodyPattern::full_blocks(mesh);
  return {pattern, [&](std::span<double> values) {
            add_stiffness(mesh, materials, {.stiffness = 1}, pattern, values);
          }};
}

}  // namespace

ElementModel::ElementModel(const Mesh& mesh, const MassProperties& inertia,
                           std::span<const Material> materials, std::optional<StepWeights> weights,
                           Inverter invert)
    : mesh_(mesh),
      invert_(std::move(invert)),
      materials_(materials.begin(), materials.end()),
      weights_(weights.value_or(StepWeights{})),
      mass_(mass_matrix(mesh, materials)),
      stiffness_(stiffness_matrix(mesh, materials)),
      rigid_compliance_(rigid_compliance(mesh, inertia)),
      sharers_(inertia.sharers) {
  if (std::ranges::adjacent_find(materials, std::not_equal_to{}, &Material::damping) !=
      materials.end()) {
    damping_ = stiffness_.with_values([&](std::span<double> values) {
      add_stiffness(mesh, materials, {.damping = 1}, BodyPattern::full_blocks(mesh), values);
    });
  }
  if (weights) factorise();

  for (const Element& element : mesh.elements) {
    const auto means = ElementMap(mesh, element).mean_gradients();
    mean_gradients_.insert(mean_gradients_.end(), means.begin(), means.begin() + element.size());
    volumes_.push_back(element_volume(mesh, element));
  }
}

void ElementModel::factorise() {
  if (!invert_) return;
  ++version_;
  const bool is_mass = weights_.damping == 0 && weights_.stiffness == 0;
  compliance_ = invert_(is_mass ? mass_ : sum_step_matrix());
}

void ElementModel::set_weights(StepWeights weights, bool has_other_supports) {
  if (compliance_ && !has_other_supports && weights.damping == weights_.damping &&
      weights.stiffness == weights_.stiffness)
    return;
  weights_ = weights;
  if (step_matrix_) step_matrix_ = std::make_unique<BodyMatrix>(sum_step_matrix());
  factorise();
}

BodyMatrix ElementModel::sum_step_matrix() const {
  const auto stiffness = stiffness_.values();
  const auto damping = damping_ ? damping_->values() : stiffness;
  const double damping_weight = weights_.damping * (damping_ ? 1 : materials_.front().damping);
  return stiffness_.with_values([&](std::span<double> values) {
    for (std::size_t k = 0; k < values.size(); ++k) {
      values[k] = damping_weight * damping[k] + weights_.stiffness * stiffness[k];
    }
    add_mass_to(values);
  });
}

void ElementModel::add_mass_to(std::span<double> values) const {
  const auto mass = mass_.values();
  const auto starts = mass_.row_starts();
  // Each entry of a row of M stands for three of K.
  for (std::size_t row = 0; row + 1 < starts.size(); ++row) {
    for (std::size_t k = starts[row]; k < starts[row + 1]; ++k) values[3 * k + row % 3] += mass[k];
  }
}

const BodyMatrix& ElementModel::step_matrix() const {
  std::call_once(step_matrix_made_,
                 [&] { step_matrix_ = std::make_unique<BodyMatrix>(sum_step_matrix()); });
  return *step_matrix_;
}

void ElementModel::internal_force(std::span<const Vec3> displacements, std::span<const Vec3> rates,
                                  std::span<Vec3> forces) const {
  std::vector<Vec3> scratch(forces.size());
  if (damping_) {
    multiply_many(stiffness_, displacements, forces);
    multiply_many(*damping_, rates, scratch);
    for (std::size_t i = 0; i < forces.size(); ++i) forces[i] += scratch[i];
    return;
  }
  const double eta = materials_.front().damping;
  for_each_index(std::ssize(forces), min_chunk_doubles,
                 [&](int i) { scratch[i] = displacements[i] + eta * rates[i]; });
  multiply_many(stiffness_, scratch, forces);
}

std::vector<Mat3> ElementModel::element_stresses(std::span<const Vec3> displacements,
                                                 const Mat3& rotation) const {
  std::vector<Mat3> stresses;
  stresses.reserve(mesh_.elements.size());
  auto mean_gradient = mean_gradients_.begin();
  for (const Element& element : mesh_.elements) {
    Mat3 gradient;  // incompatible modes add nothing to the mean
    for (const int node : element) gradient += outer(displacements[node], *mean_gradient++);
    const Elasticity elasticity(material_of(materials_, element.block));
    stresses.push_back(rotation * elasticity.stress(gradient) * transposed(rotation));
  }
  return stresses;
}

std::vector<Mat3> ElementModel::nodal_stresses(std::span<const Vec3> displacements,
                                               const Mat3& rotation) const {
  NodalSmoothing smoothing(mesh_.nodes.size());
  PointTensors gradients;
  PointTensors at_points;
  for (const Element& element : mesh_.elements) {
    const SolidElement solid(mesh_, element, material_of(materials_, element.block));
    solid.field_gradients(displacements, gradients);
    solid.stresses(gradients, at_points);
    smoothing.add(element, at_points);
  }
  std::vector<Mat3> stresses = smoothing.means();
  for (Mat3& stress : stresses) stress = rotation * stress * transposed(rotation);
  return stresses;
}

double ElementModel::greatest_strain(std::span<const Vec3> displacements) const {
  double square = 0;
  auto mean_gradient = mean_gradients_.begin();
  for (const Element& element : mesh_.elements) {
    Mat3 gradient;
    for (const int node : element) gradient += outer(displacements[node], *mean_gradient++);
    const Mat3 strain = symmetric_part(gradient);
    const Mat3 left_out = 0.5 * (transposed(gradient) * gradient);
    square = std::max({square, contraction(strain, strain), contraction(left_out, left_out)});
  }
  return std::sqrt(square / 1.5);  // which is the strain of a bar that keeps its volume
}

Mat3 ElementModel::volume_mean(std::span<const Mat3> stresses) const {
  Mat3 sum;
  double volume = 0;
  for (std::size_t e = 0; e < volumes_.size(); ++e) {
    sum += volumes_[e] * stresses[e];
    volume += volumes_[e];
  }
  sharers_.add_up(sum, volume);
  return 1 / volume * sum;
}

}  // namespace cairn
