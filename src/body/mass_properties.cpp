#include "body/mass_properties.hpp"

#include "mesh/hexahedron.hpp"

namespace cairn {

Twist MassProperties::respond(std::span<const Vec3> arms, std::span<const Vec3> impulses) const {
  Vec3 total;
  Vec3 moment;
  for (std::size_t i = 0; i < impulses.size(); ++i) {
    total += impulses[i];
    moment += cross(arms[i], impulses[i]);
  }
  return {total / mass, inverse_inertia * moment};
}

void MassProperties::remove_rigid_part(std::span<const Vec3> arms,
                                       std::span<Vec3> velocities) const {
  Vec3 momentum;
  Vec3 angular_momentum;
  for (std::size_t i = 0; i < velocities.size(); ++i) {
    momentum += node_masses[i] * velocities[i];
    angular_momentum += cross(node_moments[i], velocities[i]);
  }
  const Twist twist{momentum / mass, inverse_inertia * angular_momentum};
  for (std::size_t i = 0; i < velocities.size(); ++i) velocities[i] -= twist.at(arms[i]);
}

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
  body.inverse_inertia = inverse(Mat3::diagonal(trace(second_moment)) - second_moment);
  return body;
}

}  // namespace cairn
