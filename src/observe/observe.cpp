#include "observe/observe.hpp"

#include <algorithm>
#include <array>

#include "body/elements/element_batch.hpp"
#include "core/rotation.hpp"
#include "solver/friction_law.hpp"

namespace cairn {
namespace {

Mat3 body_rotation(const Bodies& bodies, int index) {
  const Body& body = bodies.owned()[index];
  const Prototype& prototype = *body.prototype;
  const auto positions = body.all_of(bodies.positions());
  if (prototype.is_affine()) return polar_rotation(AffineField::read(positions).matrix);
  const bool frame_fits = !prototype.is_supported() && !prototype.is_lagrangian();
  return frame_fits ? bodies.motions()[index].rotation
                    : best_fit_rotation(prototype.inertia(), positions);
}

}  // namespace

double own_potential_energy(const Scene& scene) {
  const Bodies& bodies = scene.bodies;
  double sum = 0;
  for (std::size_t b = 0; b < bodies.owned().size(); ++b) {
    const double mass = bodies.owned()[b].prototype->inertia().mass;
    sum -= mass * dot(scene.gravity, bodies.motions()[b].centre);
  }
  return sum;
}

Energies observe_energies(const Scene& scene) {
  const BodyEnergies own = scene.bodies.energies();
  std::array sums{own.kinetic, own.strain + scene.constraints.strain_energy(),
                  own_potential_energy(scene)};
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
    const auto [first, second] = scene.constraints.groups_of(contacts[c]);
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
    const double weight = mass > 0 ? mass : std::max(count, 1.0);
    groups.push_back({static_cast<long long>(count), mass, sum[moment] / weight,
                      sum[momentum] / weight, sum[impulse] / scene.time_step});
  }
  for (const Pouring& pouring : scene.pourings) {
    if (groups[pouring.group()].bodies == 0) groups[pouring.group()].centre = pouring.middle();
    groups[pouring.group()].waiting = pouring.waiting();
  }
  return groups;
}

std::vector<LoadState> observe_loads(const Scene& scene) {
  std::vector<Vec3> sums(2 * scene.load_count);  // each force, then its moment
  const Bodies& bodies = scene.bodies;
  for (int b = 0; b < std::ssize(bodies.owned()); ++b) {
    const std::vector<BodyLoad>& loads = bodies.owned()[b].prototype->properties().loads;
    for (std::size_t l = 0; l < loads.size(); ++l) {
      sums[2 * loads[l].index] += bodies.resultants(b)[l].force;
      sums[2 * loads[l].index + 1] += bodies.resultants(b)[l].moment;
    }
  }
  if (!sums.empty()) scene.ranks.sum_each(flat(sums));
  std::vector<LoadState> states(scene.load_count);
  for (int l = 0; l < scene.load_count; ++l) states[l] = {sums[2 * l], sums[2 * l + 1]};
  return states;
}

std::vector<JointState> observe_joints(const Scene& scene) {
  std::vector<JointState> states;
  for (int joint = 0; joint < std::ssize(scene.joint_copies); ++joint) {
    for (int copy = 0; copy < scene.joint_copies[joint]; ++copy) {
      const JointRecord& last = scene.constraints.joints().records()[states.size()];
      const auto& [first, second] = scene.constraints.joints().connections()[states.size()].anchors;
      states.push_back({joint,
                        copy,
                        last.impulse / scene.time_step,
                        last.angular_impulse / scene.time_step,
                        last.opening,
                        {first.body, second.body}});
    }
  }
  return states;
}

BodyState observe_body(const Scene& scene, int index, std::span<const Mat3> stresses) {
  const Bodies& bodies = scene.bodies;
  const Body& body = bodies.owned()[index];
  const Prototype& prototype = *body.prototype;
  const RigidMotion& motion = bodies.motions()[index];
  const Mat3 rotation = body_rotation(bodies, index);
  const ShapeVariant& variant = scene.variants.at({body.identity.group, body.identity.prototype});
  return {.id = body.identity.id,
          .group = body.identity.group,
          .mass = prototype.inertia().mass,
          .centre = motion.centre,
          .rotation = quaternion(rotation * transposed(bodies.start_of(index).rotation)),
          .velocity = motion.velocity,
          .angular_velocity = bodies.batch_of(index).spin(body.member),
          .angular_momentum = motion.angular_momentum,
          .stress =
              prototype.is_affine() ? stresses.front() : prototype.elements().volume_mean(stresses),
          .orientation = quaternion(rotation),
          .scale = variant.scale,
          .radius = variant.radius,
          .piece = variant.solid};
}

std::vector<BodyState> observe_bodies(const Scene& scene, long long first_id, long long end_id) {
  const Bodies& bodies = scene.bodies;
  std::vector<BodyState> states;
  for (int b = 0; b < std::ssize(bodies.owned()); ++b) {
    const Body& body = bodies.owned()[b];
    if (body.identity.id < first_id || body.identity.id >= end_id) continue;
    states.push_back(observe_body(scene, b, bodies.batch_of(b).stresses(body.member)));
  }
  std::ranges::sort(states, {}, &BodyState::id);
  return states;
}

std::vector<ContactState> observe_contacts(const Scene& scene) {
  const Constraints& constraints = scene.constraints;
  double round_off = 0;  // which the solver may leave on an open contact
  for (const Vec3& impulse : constraints.impulses().first(constraints.contacts().size())) {
    round_off = std::max(round_off, 1e-12 * impulse[2]);
  }
  std::vector<ContactState> states;
  for (int c = 0; c < std::ssize(constraints.contacts()); ++c) {
    const ContactPoint& geometry = constraints.contacts()[c].geometry;
    const Vec3 impulse = constraints.impulses()[c] + Vec3{0, 0, constraints.bond_of(c)};
    const double friction = constraints.law_of(constraints.contacts()[c]).friction;
    // A converged slip may end a little inside the cone.
    const bool at_limit = tangential_norm(impulse) >= (1 - 1e-3) * friction * impulse[2];
    const ContactStatus closed = at_limit ? ContactStatus::slip : ContactStatus::stick;
    states.push_back({geometry.point, geometry.normal,
                      constraints.impulse_in_space(c) / scene.time_step, geometry.gap,
                      impulse[2] > round_off ? closed : ContactStatus::open});
  }
  return states;
}

}  // namespace cairn
