#pragma once

#include <map>
#include <numbers>

#include "dynamics/scenes.hpp"
#include "mesh/generators.hpp"

namespace cairn {

/// A thick tube around z, with all its nodes on their circles. `cells` are through the wall, around
/// and along. Its side set xmin is the bore, and xmax the outside.
inline MeshShape ring(double inner, double outer, double length, const std::array<int, 3>& cells,
                      ElementType type = ElementType::hex20) {
  Mesh mesh = box_mesh({1, 1, 1}, cells, type);
  std::map<std::array<long, 3>, int> numbers;
  std::vector<int> twins;
  for (Vec3& x : mesh.nodes) {
    const std::array place{std::lround(1e6 * x[0]), std::lround(1e6 * (x[1] + 0.5)) % 1'000'000,
                           std::lround(1e6 * x[2])};
    twins.push_back(numbers.try_emplace(place, static_cast<int>(twins.size())).first->second);
    const double reach = inner + (x[0] + 0.5) * (outer - inner);
    const double angle = 2 * std::numbers::pi * x[1];
    x = {reach * std::cos(angle), reach * std::sin(angle), length * x[2]};
  }
  for (Element& element : mesh.elements) {
    for (int& node : element) node = twins[node];
  }
  mesh.node_sets.clear();
  std::erase_if(mesh.side_sets, [](const SideSet& set) { return set.label.name[0] == 'y'; });
  return {std::make_shared<Mesh>(std::move(mesh))};
}

/// The least and the greatest contact_pressure that is not zero, on any rank.
inline std::pair<double, double> pressure_range(const Simulation& simulation) {
  std::array most{-1e300, -1e300};
  for (const double pressure : simulation.fields().contact_pressure) {
    if (pressure != 0) most = {std::max(most[0], -pressure), std::max(most[1], pressure)};
  }
  Communicator().max_each(most);
  return {-most[0], most[1]};
}

}  // namespace cairn
