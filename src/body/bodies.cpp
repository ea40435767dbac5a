#include "body/bodies.hpp"

#include <algorithm>
#include <utility>

#include "core/rotation.hpp"
#include "core/threads.hpp"

namespace cairn {
namespace {

constexpr int least_threaded_bodies = 32;

void rotate(const Mat3& rotation, std::span<const Vec3> vectors, std::span<Vec3> rotated) {
  const Mat3 local = rotation;  // a copy, which the stores cannot change
  for (std::size_t i = 0; i < vectors.size(); ++i) rotated[i] = local * vectors[i];
}

}  // namespace

Bodies::Bodies(std::vector<BodySeed> seeds, PrototypeLibrary& library)
    : library_(&library), seeds_(std::move(seeds)) {
  std::ranges::stable_sort(seeds_, {},
                           [](const BodySeed& seed) { return seed.identity.prototype; });
  for (const BodySeed& seed : seeds_) {
    add_body(seed.identity, true);
    const Body& body = bodies_.back();
    if (batches_.empty() || batches_.back().prototype != body.prototype) {
      batches_.push_back({body.prototype, body.first_node});
    }
    batches_.back().node_count += body.prototype->node_count();

    const Mat3 inertia = inverse(body.prototype->inertia().inverse_inertia);
    const Vec3 own_spin = transpose_times(seed.rotation, seed.angular_velocity);
    motions_.push_back(
        {seed.centre, seed.rotation, seed.velocity, seed.rotation * (inertia * own_spin)});
  }
  for (auto* nodal : {&deformations_, &rates_, &velocities_, &free_velocities_,
                      &starting_deformations_, &loads_, &changes_}) {
    nodal->resize(positions_.size());
  }
  for (int b = 0; b < std::ssize(seeds_); ++b) place_nodes(b);
  move_surfaces();
}

void Bodies::add_body(const BodyIdentity& identity, bool owned) {
  const Prototype& prototype = library_->prototype(identity.prototype);
  bodies_.push_back({identity, &prototype, node_count(), Surface(prototype.surface())});
  rotations_.emplace_back();
  positions_.resize(node_count() +
                    (owned ? prototype.node_count() : prototype.surface_node_count()));
}

void Bodies::set_ghosts(std::span<const BodyIdentity> ghosts) {
  bodies_.erase(bodies_.begin() + std::ssize(seeds_), bodies_.end());
  rotations_.resize(seeds_.size());
  positions_.resize(velocities_.size());
  for (const BodyIdentity& ghost : ghosts) add_body(ghost, false);
}

void Bodies::place_nodes(int body) {
  const Prototype& prototype = *bodies_[body].prototype;
  const RigidMotion motion = motions_[body];
  const Vec3 spin = motion.own_spin(prototype.inertia());
  rotations_[body] = motion.rotation;
  int node = bodies_[body].first_node;
  for (const Vec3& arm : prototype.mesh().nodes) {
    positions_[node] = motion.centre + motion.rotation * (arm + deformations_[node]);
    velocities_[node] = motion.velocity + motion.rotation * (cross(spin, arm) + rates_[node]);
    ++node;
  }
}

void Bodies::advance(double half_step) {
  for_each_index(std::ssize(seeds_), least_threaded_bodies, [&](int b) {
    const Body& body = bodies_[b];
    motions_[b].coast(body.prototype->inertia(), half_step);
    for (int node = body.first_node; node < body.end_node(); ++node) {
      deformations_[node] += half_step * rates_[node];
    }
    place_nodes(b);
  });
}

void Bodies::compute_free_velocity(const Vec3& gravity, double time_step) {
  for_each_index(std::ssize(seeds_), least_threaded_bodies, [&](int b) {
    const Body& body = bodies_[b];
    const double damping = body.prototype->material().damping;
    for (int node = body.first_node; node < body.end_node(); ++node) {
      changes_[node] = deformations_[node] + damping * rates_[node];
    }
  });
  for (const Batch& batch : batches_) {
    batch.prototype->stiffness().multiply(batch.of(changes_), batch.of(loads_));
  }
  for_each_index(std::ssize(seeds_), least_threaded_bodies, [&](int b) {
    const MassProperties& inertia = bodies_[b].prototype->inertia();
    const Vec3 spin = motions_[b].own_spin(inertia);
    const auto loads = bodies_[b].all_of(loads_);
    for (std::size_t i = 0; i < loads.size(); ++i) {
      loads[i] = -time_step * (loads[i] + cross(spin, cross(spin, inertia.node_moments[i])));
    }
  });
  for (const Batch& batch : batches_) {
    batch.prototype->compliance().solve(batch.of(loads_), batch.of(changes_));
  }
  for_each_index(std::ssize(seeds_), least_threaded_bodies, [&](int b) {
    const Body& body = bodies_[b];
    const Prototype& prototype = *body.prototype;
    // The centrifugal load's moment is the gyroscopic one, which coasting takes care of.
    prototype.inertia().remove_rigid_part(prototype.mesh().nodes, body.all_of(changes_));
    RigidMotion& motion = motions_[b];
    motion.velocity += time_step * gravity;  // A⁻¹ M g = g
    const Vec3 spin = motion.own_spin(prototype.inertia());
    int node = body.first_node;
    for (const Vec3& arm : prototype.mesh().nodes) {
      starting_deformations_[node] = deformations_[node] - time_step / 2 * rates_[node];
      rates_[node] += changes_[node];
      const Vec3 turning = cross(spin, arm + time_step / 2 * cross(spin, arm));
      free_velocities_[node] = motion.velocity + motion.rotation * (turning + rates_[node]);
      ++node;
    }
  });
}

void Bodies::rotate_into_loads(std::span<const Vec3> impulses) const {
  for_each_index(std::ssize(seeds_), least_threaded_bodies, [&](int b) {
    rotate(transposed(rotations_[b]), bodies_[b].all_of(impulses), bodies_[b].all_of(loads_));
  });
}

void Bodies::respond(Response response, std::span<Vec3> nodal) const {
  for_each_index(std::ssize(seeds_), least_threaded_bodies, [&](int b) {
    rotate(transposed(rotations_[b]), bodies_[b].surface_of(nodal), bodies_[b].surface_of(nodal));
  });
  for (const Batch& batch : batches_) {
    batch.prototype->compliance(response).solve_on_surface(batch.of(nodal), batch.of(changes_));
  }
  for_each_index(std::ssize(seeds_), least_threaded_bodies, [&](int b) {
    rotate(rotations_[b], bodies_[b].surface_of(changes_), bodies_[b].surface_of(nodal));
  });
}

void Bodies::apply(std::span<const Vec3> impulses) {
  rotate_into_loads(impulses);
  for (const Batch& batch : batches_) {
    batch.prototype->compliance().solve(batch.of(loads_), batch.of(changes_));
  }
  for_each_index(std::ssize(seeds_), least_threaded_bodies, [&](int b) {
    const Body& body = bodies_[b];
    const Prototype& prototype = *body.prototype;
    // The momenta change by the impulses' sums exactly, however ill-conditioned A is.
    RigidMotion& motion = motions_[b];
    Vec3 total;
    Vec3 moment;
    int node = body.first_node;
    for (const Vec3& arm : prototype.mesh().nodes) {
      total += impulses[node];
      moment += cross(arm, loads_[node]);
      rates_[node] += changes_[node];
      ++node;
    }
    motion.velocity += total / prototype.inertia().mass;
    motion.angular_momentum += motion.rotation * moment;
    prototype.inertia().remove_rigid_part(prototype.mesh().nodes, body.all_of(rates_));
  });
}

void Bodies::displace_rigidly(std::span<const Vec3> impulses, double duration) {
  rotate_into_loads(impulses);
  for (int b = 0; b < std::ssize(seeds_); ++b) {
    const Prototype& prototype = *bodies_[b].prototype;
    const Twist twist =
        prototype.inertia().respond(prototype.mesh().nodes, bodies_[b].all_of(loads_));
    RigidMotion& motion = motions_[b];
    const Mat3 turn = rotation_matrix(duration * (motion.rotation * twist.spin));
    motion.centre += duration * (motion.rotation * twist.velocity);
    motion.rotation = turn * motion.rotation;
    motion.angular_momentum = turn * motion.angular_momentum;
    place_nodes(b);
  }
}

void Bodies::move_surfaces() {
  for_each_index(std::ssize(bodies_), least_threaded_bodies,
                 [&](int b) { bodies_[b].surface.move_to(bodies_[b].surface_of(positions_)); });
}

std::vector<Mat3> Bodies::stresses(int body) const {
  std::vector<Vec3> mean;
  for (int node = bodies_[body].first_node; node < bodies_[body].end_node(); ++node) {
    mean.push_back(0.5 * (starting_deformations_[node] + deformations_[node]));
  }
  return bodies_[body].prototype->element_stresses(mean, motions_[body].rotation);
}

}  // namespace cairn
