#include "body/iterated/material_mesh.hpp"

#include <algorithm>
#include <cmath>

#include "body/elements/nodal_smoothing.hpp"
#include "body/iterated/material_element.hpp"

namespace cairn {
namespace {

constexpr double negligible_strain = 1e-7;

/// One for each thread, as it takes longer to clear than a small body does to evaluate.
MaterialElement& element_for(StrainMeasure measure) {
  thread_local std::array<std::unique_ptr<MaterialElement>, 2> elements;
  auto& element = elements[measure == StrainMeasure::large ? 1 : 0];
  if (!element) element = std::make_unique<MaterialElement>(measure);
  return *element;
}

}  // namespace

MaterialMesh::MaterialMesh(const Mesh& mesh, std::span<const Material> materials,
                           StrainMeasure measure)
    : measure_(measure),
      pattern_(BodyPattern::full_blocks(mesh)),
      node_count_(static_cast<int>(mesh.nodes.size())) {
  for (const Material& material : materials) {
    models_.push_back(material_model(material, measure));
    models_.push_back(material_model(material, measure));
    models_.back()->vary_in_plane_stress();
    may_yield_ = may_yield_ || material.model == MaterialLaw::plastic;
  }
  parts_.reserve(mesh.elements.size());
  for (const Element& element : mesh.elements) {
    const Material& own = material_of(materials, element.block);
    // Modes of Hooke's law pass strain from one direction to another, which locks an element that
    // is pressed flat. With ν = 0 they remove only the false shear, and the model does the rest.
    const bool is_plane = measure == StrainMeasure::large && own.model != MaterialLaw::elastic &&
                          element.type == ElementType::hex8;
    Material material = own;
    if (is_plane) material.poisson_ratio = 0;
    const std::size_t model = 2 * (&own - materials.data()) + (is_plane ? 1 : 0);
    Part& part = parts_.emplace_back(Part{SolidElement(mesh, element, material),
                                          models_[model].get(), material.damping,
                                          std::vector<int>(element.size() * element.size())});
    pattern_.find_blocks(element, part.offsets);
    point_starts_.push_back(point_starts_.back() + part.solid.point_count());
    const double side = std::cbrt(part.solid.volume());
    negligible_square_ += std::pow(negligible_strain * material.young_modulus * side * side, 2);
  }
}

bool MaterialMesh::evaluate(const SolidState& state, const Request& request,
                            SolidForces& forces) const {
  forces = {std::move(forces.nodal), std::move(forces.damped)};
  forces.nodal.assign(node_count_, {});
  forces.damped.assign(node_count_, {});
  std::ranges::fill(request.tangent, 0.0);
  MaterialElement& element = element_for(measure_);
  std::array<Vec3, max_element_nodes> own;
  for (std::size_t e = 0; e < parts_.size(); ++e) {
    const auto& [solid, model, damping, offsets] = parts_[e];
    if (!element.deform(solid, state.displacements, state.history.subspan(point_starts_[e])))
      return false;
    element.respond(*model, state.temperature,
                    request.tangent.empty() ? -1 : request.stress_weight);
    for (int p = 0; p < solid.point_count(); ++p) {
      const MaterialResponse& response = element.response(p);
      forces.heat += solid.volume(p) * response.heat_force;
      forces.damped_heat += damping * solid.volume(p) * response.heat_force;
      forces.energy += solid.volume(p) * response.energy;
      forces.plastic_work += solid.volume(p) * response.plastic_work;
    }
    if (!request.history.empty()) element.find_history(request.history.subspan(point_starts_[e]));
    element.find_forces(request.dilatation, own);
    for (int i = 0; i < solid.nodes().size(); ++i) {
      forces.nodal[solid.nodes()[i]] += own[i];
      forces.damped[solid.nodes()[i]] += damping * own[i];
      forces.square += squared_norm(own[i]);
    }
    if (request.tangent.empty()) continue;
    element.add_tangent(request.weights.damping * damping + request.weights.stiffness, pattern_,
                        offsets, request.tangent);
  }
  return std::isfinite(forces.square);
}

MaterialMesh::Stresses MaterialMesh::stresses(const SolidState& state) const {
  Stresses found{std::vector<Mat3>(parts_.size()), {}};
  NodalSmoothing smoothing(node_count_);
  MaterialElement& element = element_for(measure_);
  PointTensors at_points;
  for (std::size_t e = 0; e < parts_.size(); ++e) {
    const SolidElement& solid = parts_[e].solid;
    if (!element.deform(solid, state.displacements, state.history.subspan(point_starts_[e])))
      continue;
    element.respond(*parts_[e].model, state.temperature);
    element.find_stresses(at_points);
    for (int p = 0; p < solid.point_count(); ++p)
      found.in_elements[e] += solid.volume(p) / solid.volume() * at_points[p];
    smoothing.add(solid.nodes(), at_points);
  }
  found.at_nodes = smoothing.means();
  return found;
}

std::vector<double> MaterialMesh::plastic_strains(std::span<const MaterialHistory> history) const {
  std::vector<double> means(parts_.size());
  for (std::size_t e = 0; e < parts_.size(); ++e) {
    const SolidElement& solid = parts_[e].solid;
    for (int p = 0; p < solid.point_count(); ++p)
      means[e] += solid.volume(p) / solid.volume() * history[point_starts_[e] + p].plastic_strain;
  }
  return means;
}

}  // namespace cairn
