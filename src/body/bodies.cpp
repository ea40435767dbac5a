#include "body/bodies.hpp"

#include <algorithm>

#include "body/affine/pseudo_rigid_batch.hpp"
#include "body/affine/rigid_batch.hpp"
#include "body/elements/corotated_batch.hpp"
#include "body/elements/lagrangian_batch.hpp"
#include "body/elements/supported_batch.hpp"

namespace cairn {
namespace {

constexpr int least_threaded_bodies = 32;

/// All that there is to know of an owned body.
struct BodyRecord {
  BodySeed seed;
  RigidMotion motion;
  std::vector<Vec3> state{};  ///< empty for a body that is new
};

RigidMotion starting_motion(const BodySeed& seed, const Prototype& prototype) {
  const Mat3 inertia = inertia_from(prototype.inertia().second_moment);
  const Vec3 own_spin = transpose_times(seed.rotation, seed.angular_velocity);
  return {seed.centre, seed.rotation, seed.velocity, seed.rotation * (inertia * own_spin)};
}

auto element_batch_maker(const Prototype& prototype) {
  if (prototype.is_supported()) return &supported_batch;
  return prototype.is_lagrangian() ? &lagrangian_batch : &corotated_batch;
}

}  // namespace

Bodies::BatchKey Bodies::key_of(const BodyIdentity& identity) const {
  const Prototype& prototype = library_.prototype(identity.prototype);
  return {prototype.make().kinematics, prototype.is_affine() ? -1 : identity.prototype};
}

void Bodies::add_batch(const BodyIdentity& identity, int first, int count) {
  const Prototype& prototype = library_.prototype(identity.prototype);
  batch_indices_[key_of(identity)] = static_cast<int>(batches_.size());
  member_counts_.push_back(0);
  switch (prototype.make().kinematics) {
    case Kinematics::rigid:
      batches_.push_back(rigid_batch(arrays_, first, count, time_step_));
      break;
    case Kinematics::pseudo_rigid:
      batches_.push_back(pseudo_rigid_batch(arrays_, first, count, time_step_));
      break;
    default:
      batches_.push_back(
          element_batch_maker(prototype)(prototype, arrays_, first, count, time_step_));
  }
}

void Bodies::add_body(const BodyIdentity& identity, bool owned) {
  const Prototype& prototype = library_.prototype(identity.prototype);
  const Figure& figure = prototype.figure();
  const int batch = batch_indices_.at(key_of(identity));
  arrays_.bodies.push_back(
      {identity, &prototype, node_count(), batch, member_counts_[batch]++, {}});
  if (!figure.is_round()) arrays_.bodies.back().outline = Surface(figure.surface());
  arrays_.rotations.emplace_back();
  arrays_.positions.resize(node_count() +
                           (owned ? prototype.node_count() : prototype.contact_node_count()));
  vertices_.emplace_back(prototype.is_affine() ? figure.surface_node_count() : 0);
}

void Bodies::add(std::span<const BodySeed> seeds) {
  std::vector<BodyRecord> records;
  records.reserve(seeds_.size() + seeds.size());
  for (int b = 0; b < std::ssize(seeds_); ++b) {
    records.push_back({seeds_[b], arrays_.motions[b], batch_of(b).pack(all()[b].member)});
  }
  for (const BodySeed& seed : seeds) {
    records.push_back({seed, starting_motion(seed, library_.prototype(seed.identity.prototype))});
  }
  const auto key = [&](const BodyRecord& record) { return key_of(record.seed.identity); };
  std::ranges::stable_sort(records, {}, key);

  seeds_.clear();
  arrays_ = {};
  batches_.clear();
  batch_indices_.clear();
  member_counts_.clear();
  vertices_.clear();
  for (auto record = records.begin(); record != records.end();) {
    const auto end = std::ranges::upper_bound(records, key(*record), {}, key);
    add_batch(record->seed.identity, static_cast<int>(seeds_.size()),
              static_cast<int>(end - record));
    for (; record != end; ++record) {
      seeds_.push_back(record->seed);
      arrays_.motions.push_back(record->motion);
      add_body(record->seed.identity, true);
      const Body& body = all().back();
      arrays_.resultants.emplace_back(body.prototype->make().loads.size());
      if (record->state.empty()) {
        batches_.back()->start(body.member);
      } else {
        batches_.back()->unpack(body.member, record->state);
      }
    }
  }
  arrays_.velocities.resize(node_count());
  arrays_.free_velocities.resize(node_count());
  for (const auto& batch : batches_) batch->place();
  move_outlines();
}

void Bodies::set_ghosts(std::span<const BodyIdentity> ghosts) {
  const Vec3* const old_positions = arrays_.positions.data();
  arrays_.bodies.erase(arrays_.bodies.begin() + std::ssize(seeds_), arrays_.bodies.end());
  arrays_.rotations.resize(seeds_.size());
  arrays_.positions.resize(owned_node_count());
  vertices_.resize(seeds_.size());
  std::ranges::transform(batches_, member_counts_.begin(), &Batch::count);
  for (const BodyIdentity& ghost : ghosts) {
    if (!batch_indices_.contains(key_of(ghost))) add_batch(ghost, 0, 0);
    add_body(ghost, false);
  }
  if (arrays_.positions.data() != old_positions) move_outlines();  // surfaces view the positions
}

void Bodies::advance(double half_step) {
  for (const auto& batch : batches_) batch->advance(half_step);
}

void Bodies::compute_free_velocity(double time, const Vec3& gravity) {
  for (const auto& batch : batches_) batch->compute_free_velocity(time, gravity);
}

void Bodies::respond(Response response, std::span<Vec3> nodal) const {
  for (const auto& batch : batches_) batch->respond(response, nodal);
}

void Bodies::apply(std::span<const Vec3> impulses) {
  for (const auto& batch : batches_) batch->apply(impulses);
}

void Bodies::expect_contacts(std::span<const char> used) const {
  for (const Body& body : all()) {
    if (!body.prototype->is_affine()) batches_[body.batch]->expect_contacts(body, used);
  }
}

void Bodies::displace_rigidly(std::span<const Vec3> impulses) {
  for (const Body& body : owned()) {
    Batch& batch = *batches_[body.batch];
    batch.displace(body.member, batch.rigid_response(body, impulses));
  }
  for (const auto& batch : batches_) batch->place();
}

void Bodies::move_outline(int body) {
  Body& moved = arrays_.bodies[body];
  const auto nodal = moved.surface_of(arrays_.positions);
  if (!moved.prototype->is_affine()) {
    std::get<Surface>(moved.outline).move_to(nodal);
    return;
  }
  const AffineField map = AffineField::read(nodal);
  const Figure& figure = moved.figure();
  if (!figure.is_round()) {
    std::vector<Vec3>& vertices = vertices_[body];
    for (std::size_t i = 0; i < vertices.size(); ++i) vertices[i] = map.at(figure.mesh().nodes[i]);
    std::get<Surface>(moved.outline).move_to(vertices);
  } else if (moved.prototype->make().kinematics == Kinematics::rigid) {
    moved.outline = figure.turned(map.vector, map.matrix);
  } else {
    moved.outline = Ellipsoid::with_axes(map.vector, figure.axes(map.matrix));
  }
}

void Bodies::move_outlines() {
  for_each_index(std::ssize(seeds_), least_threaded_bodies, [&](int b) { move_outline(b); });
}

void Bodies::move_ghosts() {
  for (int b = static_cast<int>(seeds_.size()); b < std::ssize(all()); ++b) {
    move_outline(b);
    batches_[all()[b].batch]->follow_ghost(all()[b]);
  }
}

BodyEnergies Bodies::energies() const {
  BodyEnergies sum;
  for (const auto& batch : batches_) {
    const BodyEnergies part = batch->energies();
    sum.kinetic += part.kinetic;
    sum.strain += part.strain;
  }
  return sum;
}

}  // namespace cairn
