#include "body/elements/matrix_values.hpp"

#include "body/elements/solid_element.hpp"

namespace cairn {
namespace {

constexpr int max_blocks = max_element_nodes * max_element_nodes;

/// ∫ Nᵢ Nⱼ dV at i · size + j
std::array<double, max_blocks> shape_products(const Mesh& mesh, const Element& element) {
  const ElementMap map(mesh, element);
  const int size = element.size();
  std::array<double, max_blocks> products{};
  for (const NaturalPoint& point : mass_rule(element.type)) {
    const double volume = map.volume(point);
    const auto& shape = point.shape.values;
    for (int i = 0; i < size; ++i) {
      for (int j = 0; j < size; ++j) products[i * size + j] += volume * (shape[i] * shape[j]);
    }
  }
  return products;
}

}  // namespace

void add_mass(const Mesh& mesh, std::span<const Material> materials, double factor,
              const BodyPattern& pattern, std::span<double> values) {
  std::array<int, max_blocks> offsets{};
  for (const Element& element : mesh.elements) {
    const double density = factor * material_of(materials, element.block).density;
    const auto products = shape_products(mesh, element);
    pattern.find_blocks(element, offsets);
    for (int k = 0; k < element.size() * element.size(); ++k) {
      for (int axis = 0; axis < 3; ++axis) {
        const std::size_t start = pattern.row_starts[3 * element[k / element.size()] + axis];
        values[start + offsets[k] + (pattern.couples_axes ? axis : 0)] += density * products[k];
      }
    }
  }
}

void add_stiffness(const Mesh& mesh, std::span<const Material> materials, StepWeights weights,
                   const BodyPattern& pattern, std::span<double> values) {
  PointTensors undeformed;
  undeformed.fill(Mat3::identity());
  SolidElement::Workspace workspace;
  std::array<int, max_blocks> offsets{};
  for (const Element& element : mesh.elements) {
    const Material& material = material_of(materials, element.block);
    const double weight = weights.damping * material.damping + weights.stiffness;
    if (weight == 0) continue;
    pattern.find_blocks(element, offsets);
    SolidElement(mesh, element, material)
        .add_tangent({undeformed, weight}, pattern, offsets, values, workspace);
  }
}

}  // namespace cairn
