#pragma once

#include <utility>
#include <vector>

#include "observe/observations.hpp"

namespace cairn {

/// Adds an element of new nodes: the corners, and then the middles of `edges`, which are pairs of
/// corners from one, as the Exodus manual numbers them.
inline void add_element(Mesh& mesh, ElementType type, std::vector<Vec3> nodes,
                        const std::vector<std::pair<int, int>>& edges = {}) {
  for (const auto& [a, b] : edges) nodes.push_back((nodes[a - 1] + nodes[b - 1]) / 2);
  Element& element = mesh.elements.emplace_back();
  element.type = type;
  for (int i = 0; i < element.size(); ++i) element[i] = static_cast<int>(mesh.nodes.size()) + i;
  mesh.nodes.insert(mesh.nodes.end(), nodes.begin(), nodes.end());
}

/// One body with an element of each type, in ElementType's order, on 53 nodes. Each started in the
/// unit cube, and has moved by (body, 2, 3). Its velocity is its starting place.
inline Fields six_elements(int body) {
  const std::vector<Vec3> cube{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0},
                               {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}};
  const std::vector<Vec3> tetrahedron{cube[0], cube[1], cube[3], cube[4]};
  Fields fields;
  Mesh& mesh = fields.mesh;
  add_element(mesh, ElementType::hex8, cube);
  add_element(mesh, ElementType::hex20, cube,
              {{1, 2},
               {2, 3},
               {3, 4},
               {4, 1},
               {1, 5},
               {2, 6},
               {3, 7},
               {4, 8},
               {5, 6},
               {6, 7},
               {7, 8},
               {8, 5}});
  add_element(mesh, ElementType::tet4, tetrahedron);
  add_element(mesh, ElementType::tet10, tetrahedron,
              {{1, 2}, {2, 3}, {3, 1}, {1, 4}, {2, 4}, {3, 4}});
  add_element(mesh, ElementType::wedge6, {cube[0], cube[1], cube[3], cube[4], cube[5], cube[7]});
  add_element(mesh, ElementType::pyramid5, {cube[0], cube[1], cube[2], cube[3], cube[4]});

  const Vec3 shift{static_cast<double>(body), 2, 3};
  const Mat3 stress{{1, 4, 6}, {4, 2, 5}, {6, 5, 3}};
  fields.velocity = mesh.nodes;
  for (Vec3& node : mesh.nodes) node += shift;
  fields.displacement.assign(mesh.nodes.size(), shift);
  fields.contact_pressure.assign(mesh.nodes.size(), 7);
  fields.nodal_stress.assign(mesh.nodes.size(), 2 * stress);
  fields.stress.assign(6, stress);
  fields.body.assign(6, body);
  return fields;
}

}  // namespace cairn
