#include "body/mass_properties.hpp"

#include "mesh/hexahedron.hpp"

namespace cairn {

MassProperties mass_properties(const Mesh& mesh, double density) {
  MassProperties body{.node_masses = std::vector<double>(mesh.nodes.size()),
                      .node_moments = std::vector<Vec3>(mesh.nodes.size())};
  // Moments are first taken about a node, so that a distant origin costs no digits.
  const Vec3 origin = mesh.nodes.front();
  Vec3 first_moment;
  for (const Hexahedron& element : mesh.elements) {
    for (const QuadraturePoint& point : gauss_points(corners(mesh, element))) {
      Vec3 arm;
      for (int i = 0; i < 8; ++i) arm += point.values[i] * (mesh.nodes[element[i]] - origin);
      const double mass = density * point.volume;
      body.mass += mass;
      first_moment += mass * arm;
      for (int i = 0; i < 8; ++i) {
        body.node_masses[element[i]] += mass * point.values[i];
        body.node_moments[element[i]] += mass * point.values[i] * arm;
      }
    }
  }
  const Vec3 shift = first_moment / body.mass;
  body.centre = origin + shift;

  Mat3 second_moment;
  for (std::size_t i = 0; i < mesh.nodes.size(); ++i) {
    body.node_moments[i] -= body.node_masses[i] * shift;
    second_moment += outer(mesh.nodes[i] - body.centre, body.node_moments[i]);
  }
  body.inertia = Mat3::diagonal(trace(second_moment)) - second_moment;
  return body;
}

}  // namespace cairn
