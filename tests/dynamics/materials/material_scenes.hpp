#pragma once

#include <numbers>

#include "dynamics/stages/staged_scenes.hpp"
#include "mesh/generators.hpp"

// The units are millimetres, tonnes and seconds.

namespace cairn {

inline constexpr std::array formulations{Formulation::corotational, Formulation::total_lagrangian};

inline constexpr Material steel{.density = 7.8e-9,
                                .young_modulus = 2e5,
                                .poisson_ratio = 0.3,
                                .thermal_expansion = 1e-5,
                                .yield_stress = 200,
                                .model = MaterialLaw::plastic};

inline constexpr Material rubber{.density = 1.1e-9,
                                 .young_modulus = 3,
                                 .poisson_ratio = 0.4999,
                                 .model = MaterialLaw::neo_hookean};

inline Material elastic(Material material) {
  material.model = MaterialLaw::elastic;
  material.yield_stress = material.hardening_modulus = 0;
  return material;
}

/// Two static stages without gravity, for one body "part" of that material.
inline Model static_part(const Material& material, const Shape& shape, double step = 0.1) {
  Model model = staged_world(step);
  model.stages[0].step = step;
  model.gravity = {};
  model.materials = {{"stone", material}};
  model.groups = {body("part", Kinematics::finite_element, shape, {})};
  return model;
}

inline Load on_side(LoadType type, const std::string& side, const std::string& signal) {
  return {.name = side + signal, .group = "part", .side_set = side, .type = type, .signal = signal};
}

/// Holds a side along one axis.
inline Load roller(const std::string& side, int axis, const std::string& group = "part") {
  return holding(group, side, {axis == 0, axis == 1, axis == 2});
}

inline Load warming(const std::string& group, double temperature, const std::string& signal) {
  return {.name = "heat" + signal,
          .group = group,
          .type = LoadType::temperature,
          .value = temperature,
          .signal = signal};
}

/// A quarter of a tube around z, from its side ymin at y = 0 to ymax at x = 0. Its bore is xmin,
/// towards which the cells shrink.
inline MeshShape quarter_tube(double inner, double outer, double length,
                              const std::array<int, 3>& cells, ElementType type,
                              double grading = 0) {
  Mesh mesh = box_mesh({1, 1, 1}, cells, type);
  for (Vec3& x : mesh.nodes) {
    const double share = x[0] + 0.5;
    const double reach = std::lerp(inner, outer, share * (1 - grading + grading * share));
    const double angle = std::numbers::pi / 2 * (x[1] + 0.5);
    x = {reach * std::cos(angle), reach * std::sin(angle), length * x[2]};
  }
  return {std::make_shared<Mesh>(std::move(mesh))};
}

/// The greatest on any rank.
inline double most_plastic_strain(const Simulation& simulation) {
  double most = 0;
  for (const double strain : simulation.fields().plastic_strain) most = std::max(most, strain);
  return Communicator().max(most);
}

}  // namespace cairn
