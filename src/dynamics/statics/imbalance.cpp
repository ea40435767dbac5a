#include "dynamics/statics/imbalance.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace cairn {
namespace {

/// A body that bears next to nothing is judged against this share of the greatest force.
constexpr double least_force = 1e-2;
/// The forces within a body that bends are far greater than its loads.
constexpr double internal_share = 0.1;

double radius_of(const Body& body) {
  const MassProperties& inertia = body.prototype->inertia();
  return std::sqrt(trace(inertia.second_moment) / inertia.mass);
}

/// Of some nodal impulses on a body: Σ ‖p‖, or for an affine one their sum and their moment.
double size_of(const Body& body, std::span<const Vec3> impulses) {
  if (body.prototype->is_affine()) {
    const AffineField field = AffineField::read(body.all_of(impulses));
    return norm(field.vector) + norm(moment_of(field.matrix)) / radius_of(body);
  }
  double sum = 0;
  for (const Vec3& impulse : body.surface_of(impulses)) sum += norm(impulse);
  return sum;
}

double speed_of(const Body& body, const Bodies& bodies) {
  const auto velocities = body.all_of(bodies.velocities());
  if (body.prototype->is_affine()) {
    const AffineField field = AffineField::read(velocities);
    return norm(field.vector) + frobenius_norm(field.matrix) * radius_of(body);
  }
  double square = 0;
  for (const Vec3& velocity : velocities) square = std::max(square, squared_norm(velocity));
  return std::sqrt(square);
}

}  // namespace

Imbalance::Imbalance(const Scene& scene, double force_floor) : bodies(scene.bodies.owned().size()) {
  const Bodies& all = scene.bodies;
  const StepContext& step = scene.contacts.step;
  const double h = step.length;
  const std::vector<Vec3> reactions = scene.problem.delassus.nodal_impulses(scene.impulses);
  std::vector<double> inertias(bodies.size());
  std::vector<double> forces(bodies.size());
  force = force_floor;
  double mass = 0;
  double all_forces = 0;
  for (int b = 0; b < std::ssize(bodies); ++b) {
    const Body& body = all.owned()[b];
    const Prototype& prototype = *body.prototype;
    const double spin = norm(all.batch_of(b).spin(body.member));
    const double speed = norm(all.motions()[b].velocity) + spin * radius_of(body);
    const double reaction = size_of(body, reactions) / h;
    inertias[b] = prototype.inertia().mass * speed / h;
    forces[b] = std::max(reaction, inertias[b]);
    if (!prototype.is_affine()) {
      for (const Resultant& load : all.resultants(b))
        forces[b] = std::max(forces[b], norm(load.force));
    }
    bodies[b] = {0, h * speed, h * spin,
                 prototype.is_supported() || reaction > least_force * inertias[b]};
    if (prototype.iterates()) {
      // Its loads may balance each other, and it may flow away without moving as a whole.
      forces[b] = std::max(forces[b], internal_share * all.batch_of(b).internal_force(body.member));
      const double nodal_speed = speed_of(body, all);
      if (nodal_speed > 2 * speed) bodies[b].is_held = true;
      bodies[b].travel = h * nodal_speed;
    }
    force = std::max(force, forces[b]);
    travel = std::max(travel, h * speed_of(body, all));
    turn = std::max(turn, h * spin);
    mass += prototype.inertia().mass;
    all_forces += forces[b];
  }
  for (const Vec3& impulse : scene.impulses) force = std::max(force, norm(impulse) / h);

  const BodyEnergies energies = all.energies();
  const SpringEnergies springs = spring_energies(scene.contacts, scene.impulses);
  std::array sums{energies.kinetic, energies.strain + springs.normal + springs.shear, mass,
                  all_forces};
  scene.ranks.sum_each(sums);
  force = scene.ranks.max(force);
  size = std::sqrt(2 * sums[0]) / h;
  stored = sums[1] + scene.joints.stored_energy();
  if (force > 0) {
    const double of_all = size * std::sqrt(sums[2]) / std::max(sums[3], force);
    share = of_all;
    elastic_length = 2 * stored / std::max(sums[3], force);
    for (std::size_t b = 0; b < bodies.size(); ++b) {
      bodies[b].share = inertias[b] / std::max(forces[b], least_force * force);
      if (all.owned()[b].prototype->iterates()) bodies[b].share = std::max(bodies[b].share, of_all);
      share = std::max(share, bodies[b].share);
    }
  }
  std::array greatest{share, travel, turn};
  scene.ranks.max_each(greatest);
  std::tie(share, travel, turn) = std::tuple_cat(greatest);
  approach = h * scene.search.lists().spread_of(all.velocities()).first;
}

}  // namespace cairn
