#include "body/bodies.hpp"

#include <algorithm>
#include <utility>

#include "core/rotation.hpp"
#include "core/threads.hpp"

namespace cairn {
namespace {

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

    rotations_.back() = seed.rotation;
    for (int i = 0; i < body.prototype->node_count(); ++i) {
      const Vec3 arm = seed.rotation * body.prototype->mesh().nodes[i];
      positions_[body.first_node + i] = seed.centre + arm;
      velocities_.push_back(seed.velocity + cross(seed.angular_velocity, arm));
    }
  }
  for (auto* nodal : {&free_velocities_, &half_travel_, &loads_, &changes_}) {
    nodal->resize(velocities_.size());
  }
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

void Bodies::advance_to_half_step(double time_step) {
  for_each_index(std::ssize(seeds_), 32, [&](int b) {
    const Body& body = bodies_[b];
    const auto positions = body.all_of(positions_);
    const auto velocities = body.all_of(velocities_);
    for (std::size_t i = 0; i < positions.size(); ++i)
      positions[i] += time_step / 2 * velocities[i];
    rotations_[b] = body.prototype->best_rotation(positions);
  });
}

void Bodies::compute_free_velocity(const Vec3& gravity, double time_step) {
  // K does not see a shift, so shifts are taken out first and cannot add round-off.
  for_each_index(std::ssize(seeds_), 32, [&](int b) {
    const Body& body = bodies_[b];
    const auto& mesh = body.prototype->mesh().nodes;
    const double damping = body.prototype->material().damping;
    const auto x = body.all_of(positions_);
    const auto u = body.all_of(velocities_);
    const auto strained = body.all_of(changes_);  // −h (d + η u)
    for (std::size_t i = 0; i < mesh.size(); ++i) {
      const Vec3 arm = transpose_times(rotations_[b], x[i] - x[0] + damping * (u[i] - u[0]));
      strained[i] = -time_step * (arm - (mesh[i] - mesh[0]));
    }
  });
  for (const Batch& batch : batches_) {
    batch.prototype->stiffness().multiply(batch.of(changes_), batch.of(loads_));
    batch.prototype->compliance().solve(batch.of(loads_), batch.of(changes_));
  }
  for_each_index(std::ssize(seeds_), 32, [&](int b) {
    const Body& body = bodies_[b];
    // A⁻¹ M g = g exactly, and elastic forces have no resultant beyond round-off.
    const Vec3 resultant = body.prototype->mean(body.all_of(changes_));
    for (int i = 0; i < body.prototype->node_count(); ++i) {
      const int node = body.first_node + i;
      const Vec3 change = rotations_[b] * (changes_[node] - resultant) + time_step * gravity;
      free_velocities_[node] = velocities_[node] + change;
    }
  });
}

void Bodies::rotate_into_loads(std::span<const Vec3> impulses) const {
  for_each_index(std::ssize(seeds_), 32, [&](int b) {
    rotate(transposed(rotations_[b]), bodies_[b].all_of(impulses), bodies_[b].all_of(loads_));
  });
}

void Bodies::respond(Response response, std::span<const Vec3> impulses,
                     std::span<Vec3> responses) const {
  rotate_into_loads(impulses);
  for (const Batch& batch : batches_) {
    batch.prototype->compliance(response).solve_on_surface(batch.of(loads_), batch.of(changes_));
  }
  for_each_index(std::ssize(seeds_), 32, [&](int b) {
    rotate(rotations_[b], bodies_[b].surface_of(changes_), bodies_[b].surface_of(responses));
  });
}

void Bodies::finish_step(std::span<const Vec3> impulses, double time_step) {
  rotate_into_loads(impulses);
  for (const Batch& batch : batches_) {
    batch.prototype->compliance().solve(batch.of(loads_), batch.of(changes_));
  }
  for_each_index(std::ssize(seeds_), 32, [&](int b) {
    const Body& body = bodies_[b];
    // Momentum changes by the impulses' sum exactly, however ill-conditioned A is.
    Vec3 total;
    for (const Vec3& impulse : body.surface_of(loads_)) total += impulse;
    const Vec3 missing =
        total / body.prototype->inertia().mass - body.prototype->mean(body.all_of(changes_));
    for (int i = 0; i < body.prototype->node_count(); ++i) {
      const int node = body.first_node + i;
      const Vec3 after = free_velocities_[node] + rotations_[b] * (changes_[node] + missing);
      half_travel_[node] = time_step / 4 * (velocities_[node] + after);
      positions_[node] += time_step / 2 * after;
      velocities_[node] = after;
    }
  });
}

void Bodies::displace_rigidly(std::span<const Vec3> impulses, double duration) {
  rotate_into_loads(impulses);
  for (int b = 0; b < std::ssize(seeds_); ++b) {
    const Body& body = bodies_[b];
    const Prototype& prototype = *body.prototype;
    const Twist twist = prototype.inertia().respond(prototype.mesh().nodes, body.all_of(loads_));
    if (twist.velocity == Vec3{} && twist.spin == Vec3{}) continue;
    const Vec3 shift = duration * (rotations_[b] * twist.velocity);
    const Mat3 turn = rotation_matrix(duration * (rotations_[b] * twist.spin));
    const Vec3 centre = prototype.mean(body.all_of(positions_));
    const Vec3 velocity = prototype.mean(body.all_of(velocities_));
    for (Vec3& x : body.all_of(positions_)) x = centre + shift + turn * (x - centre);
    // The spin turns with the body. Left as it was, it would become a rate of strain.
    for (Vec3& u : body.all_of(velocities_)) u = velocity + turn * (u - velocity);
    for (Vec3& travel : body.all_of(half_travel_)) travel = turn * travel;
  }
}

void Bodies::move_surfaces() {
  for_each_index(std::ssize(bodies_), 32,
                 [&](int b) { bodies_[b].surface.move_to(bodies_[b].surface_of(positions_)); });
}

std::vector<Vec3> Bodies::mean_positions(const Body& body) const {
  std::vector<Vec3> positions(body.prototype->node_count());
  for (int i = 0; i < std::ssize(positions); ++i) {
    positions[i] = positions_[body.first_node + i] - half_travel_[body.first_node + i];
  }
  return positions;
}

}  // namespace cairn
