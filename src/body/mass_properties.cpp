#include "body/mass_properties.hpp"

#include <numbers>

#include "mesh/element_map.hpp"

namespace cairn {
namespace {

MassProperties moments_of(const Radii& radii, double density) {
  const auto [a, b, c] = radii.lengths.components;
  const double mass = density * 4 / 3 * std::numbers::pi * a * b * c;
  return {.mass = mass, .second_moment = mass / 5 * Mat3::diagonal({a * a, b * b, c * c})};
}

MassProperties moments_of(const Clump& clump, double density) {
  return {density * clump.volume, clump.centre, density * clump.second_moment};
}

/// Sums the tetrahedra from one node to each triangle.
MassProperties moments_of(const Facets& facets, double density) {
  const Vec3 origin = facets.nodes.front();
  double mass = 0;
  Vec3 first;
  Mat3 second;
  for (const Facet& face : facets.faces) {
    for (int k = 2; k < side_count(face); ++k) {
      const Mat3 edges{facets.nodes[face[0]] - origin, facets.nodes[face[k - 1]] - origin,
                       facets.nodes[face[k]] - origin};
      const double part = density * determinant(edges) / 6;
      const Vec3 sum = edges[0] + edges[1] + edges[2];
      mass += part;
      first += part / 4 * sum;
      second += part / 20 * (transposed(edges) * edges + outer(sum, sum));
    }
  }
  return {.mass = mass,
          .centre = origin + first / mass,
          .second_moment = second - outer(first, first / mass)};
}

}  // namespace

Twist MassProperties::respond(std::span<const Vec3> arms, std::span<const Vec3> impulses) const {
  Vec3 total;
  Vec3 moment;
  for (std::size_t i = 0; i < impulses.size(); ++i) {
    total += impulses[i];
    moment += cross(arms[i], impulses[i]);
  }
  sharers.add_up(total, moment);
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
  sharers.add_up(momentum, angular_momentum);
  const Twist twist{momentum / mass, inverse_inertia * angular_momentum};
  for (std::size_t i = 0; i < velocities.size(); ++i) velocities[i] -= twist.at(arms[i]);
}

MassProperties mass_properties(const Mesh& mesh, std::span<const Material> materials) {
  MassProperties body{.node_masses = std::vector<double>(mesh.nodes.size()),
                      .node_moments = std::vector<Vec3>(mesh.nodes.size())};
  // Moments are first taken about a node, so that a distant origin costs no digits.
  const Vec3 origin = mesh.nodes.front();
  Vec3 first_moment;
  for (const Element& element : mesh.elements) {
    const double density = material_of(materials, element.block).density;
    const ElementMap map(mesh, element);
    for (const NaturalPoint& point : mass_rule(element.type)) {
      const Vec3 arm = mesh.nodes[element[0]] - origin + map.offset(point.shape);
      const double mass = density * map.volume(point);
      body.mass += mass;
      first_moment += mass * arm;
      for (int i = 0; i < element.size(); ++i) {
        body.node_masses[element[i]] += mass * point.shape.values[i];
        body.node_moments[element[i]] += mass * point.shape.values[i] * arm;
      }
    }
  }
  const Vec3 shift = first_moment / body.mass;
  body.centre = origin + shift;

  for (std::size_t i = 0; i < mesh.nodes.size(); ++i) {
    body.node_moments[i] -= body.node_masses[i] * shift;
    body.second_moment += outer(mesh.nodes[i] - body.centre, body.node_moments[i]);
  }
  body.inverse_inertia = inverse(inertia_from(body.second_moment));
  return body;
}

MassProperties mass_properties(const Solid& solid, std::span<const Material> materials) {
  if (const auto* mesh = std::get_if<Mesh>(&solid)) return mass_properties(*mesh, materials);
  const double density = materials.front().density;
  const auto* radii = std::get_if<Radii>(&solid);
  const auto* clump = std::get_if<Clump>(&solid);
  MassProperties body = clump != nullptr   ? moments_of(*clump, density)
                        : radii != nullptr ? moments_of(*radii, density)
                                           : moments_of(std::get<Facets>(solid), density);
  body.inverse_inertia = inverse(inertia_from(body.second_moment));
  return body;
}

MassProperties mass_properties(const Mesh& mesh, double density) {
  return mass_properties(mesh, std::array{Material{density}});
}

MassProperties mass_properties(const Solid& solid, double density) {
  return mass_properties(solid, std::array{Material{density}});
}

}  // namespace cairn
