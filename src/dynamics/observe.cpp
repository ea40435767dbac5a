#include "dynamics/observe.hpp"

#include <algorithm>
#include <array>

#include "core/rotation.hpp"
#include "solver/friction_law.hpp"

namespace cairn {
namespace {

/// ½ Σ vᵀ matrix v over the bodies of each batch.
template <class Matrix>
double quadratic_form(const Bodies& bodies, Matrix matrix, std::span<const Vec3> nodal) {
  std::vector<Vec3> products(nodal.size());
  for (const Batch& batch : bodies.batches()) {
    (batch.prototype->*matrix)().multiply(batch.of(nodal), batch.of(products));
  }
  double sum = 0;
  for (std::size_t i = 0; i < nodal.size(); ++i) sum += dot(nodal[i], products[i]);
  return sum / 2;
}

/// For each node, its normal contact force over its share of the area that faces the contact.
std::vector<double> contact_pressures(const Scene& scene) {
  const Constraints& constraints = scene.constraints;
  std::vector<Vec3> sums(scene.bodies.node_count());  // in the first component, to use the halo
  for (std::size_t c = 0; c < constraints.contacts().size(); ++c) {
    const Contact& contact = constraints.contacts()[c];
    const double force = constraints.impulses()[c][2] / scene.time_step;
    contact.for_each_side([&](int index, const SurfacePoint& point, double sign) {
      const Body& body = scene.bodies.all()[index];
      for (int k = 0; k < point.count; ++k) {
        const double area = body.surface.facing_area(point.nodes[k], -sign * contact.touch.normal);
        if (area > 0) sums[body.first_node + point.nodes[k]][0] += point.weights[k] * force / area;
      }
    });
  }
  constraints.delassus().add_to_owners(sums);
  std::vector<double> pressures(scene.bodies.owned_node_count());
  for (std::size_t i = 0; i < pressures.size(); ++i) pressures[i] = sums[i][0];
  return pressures;
}

}  // namespace

Energies observe_energies(const Scene& scene) {
  const Bodies& bodies = scene.bodies;
  std::array sums{quadratic_form(bodies, &Prototype::mass, bodies.velocities()),
                  quadratic_form(bodies, &Prototype::stiffness, bodies.deformations()), 0.0};
  for (std::size_t b = 0; b < bodies.owned().size(); ++b) {
    const double mass = bodies.owned()[b].prototype->inertia().mass;
    sums[2] -= mass * dot(scene.gravity, bodies.motions()[b].centre);
  }
  scene.ranks.sum_each(sums);
  return {sums[0], sums[1], sums[2]};
}

std::vector<GroupState> observe_groups(const Scene& scene) {
  enum Row { count_and_mass, moment, momentum, impulse, rows };
  std::vector<Vec3> table(rows * scene.group_count);
  const auto sums = [&](int group) { return std::span(table).subspan(rows * group, rows); };

  const Bodies& bodies = scene.bodies;
  for (std::size_t b = 0; b < bodies.owned().size(); ++b) {
    const Body& body = bodies.owned()[b];
    const double mass = body.prototype->inertia().mass;
    const auto sum = sums(body.identity.group);
    sum[count_and_mass] += {1, mass, 0};
    sum[moment] += mass * bodies.motions()[b].centre;
    sum[momentum] += mass * bodies.motions()[b].velocity;
  }
  const auto contacts = scene.constraints.contacts();
  for (int c = 0; c < std::ssize(contacts); ++c) {
    const Contact& contact = contacts[c];
    const int first = bodies.all()[contact.first_body].identity.group;
    const int second = contact.on_obstacle() ? scene.obstacles[contact.obstacle()].group()
                                             : bodies.all()[contact.second_body].identity.group;
    if (first == second) continue;
    sums(first)[impulse] += scene.constraints.impulse_in_space(c);
    sums(second)[impulse] -= scene.constraints.impulse_in_space(c);
  }
  scene.ranks.sum_each(flat(table));
  for (const Obstacle& obstacle : scene.obstacles) {
    const auto sum = sums(obstacle.group());
    sum[count_and_mass] += {1, 0, 0};
    sum[moment] += obstacle.position();
    sum[momentum] += obstacle.velocity();
  }

  std::vector<GroupState> groups;
  for (int group = 0; group < scene.group_count; ++group) {
    const auto sum = sums(group);
    const double count = sum[count_and_mass][0];
    const double mass = sum[count_and_mass][1];
    const double weight = mass > 0 ? mass : count;
    groups.push_back({static_cast<long long>(count), mass, sum[moment] / weight,
                      sum[momentum] / weight, sum[impulse] / scene.time_step});
  }
  return groups;
}

Fields observe_fields(const Scene& scene) {
  const Bodies& bodies = scene.bodies;
  Fields fields;
  const auto positions = bodies.positions().first(bodies.owned_node_count());
  fields.mesh.nodes.assign(positions.begin(), positions.end());
  fields.velocity.assign(bodies.velocities().begin(), bodies.velocities().end());
  fields.contact_pressure = contact_pressures(scene);
  for (std::size_t b = 0; b < bodies.owned().size(); ++b) {
    const Body& body = bodies.owned()[b];
    const BodySeed& seed = bodies.seeds()[b];
    const Mesh& mesh = body.prototype->mesh();
    for (int i = 0; i < std::ssize(mesh.nodes); ++i) {
      fields.displacement.push_back(positions[body.first_node + i] -
                                    (seed.centre + seed.rotation * mesh.nodes[i]));
    }
    for (Hexahedron element : mesh.elements) {
      for (int& node : element) node += body.first_node;
      fields.mesh.elements.push_back(element);
      fields.body.push_back(body.identity.id);
    }
    const auto stresses = bodies.stresses(static_cast<int>(b));
    fields.stress.insert(fields.stress.end(), stresses.begin(), stresses.end());
  }
  return fields;
}

std::vector<BodyState> observe_bodies(const Scene& scene) {
  const Bodies& bodies = scene.bodies;
  std::vector<BodyState> states;
  for (int b = 0; b < std::ssize(bodies.owned()); ++b) {
    const Body& body = bodies.owned()[b];
    const MassProperties& inertia = body.prototype->inertia();
    const RigidMotion& motion = bodies.motions()[b];
    states.push_back(
        {.id = body.identity.id,
         .group = body.identity.group,
         .mass = inertia.mass,
         .centre = motion.centre,
         .rotation = quaternion(motion.rotation * transposed(bodies.seeds()[b].rotation)),
         .velocity = motion.velocity,
         .angular_velocity = motion.rotation * motion.own_spin(inertia),
         .angular_momentum = motion.angular_momentum,
         .stress = body.prototype->volume_mean(bodies.stresses(b))});
  }
  std::ranges::sort(states, {}, &BodyState::id);
  return states;
}

std::vector<ContactState> observe_contacts(const Scene& scene) {
  const Constraints& constraints = scene.constraints;
  std::vector<ContactState> states;
  for (int c = 0; c < std::ssize(constraints.contacts()); ++c) {
    const Touch& touch = constraints.contacts()[c].touch;
    const Vec3& impulse = constraints.impulses()[c];
    // A converged slip may end a little inside the cone.
    const bool at_limit =
        tangential_norm(impulse) >= (1 - 1e-3) * constraints.friction() * impulse[2];
    const ContactStatus closed = at_limit ? ContactStatus::slip : ContactStatus::stick;
    states.push_back({touch.point, touch.normal, constraints.impulse_in_space(c) / scene.time_step,
                      touch.gap, impulse[2] > 0 ? closed : ContactStatus::open});
  }
  return states;
}

}  // namespace cairn
