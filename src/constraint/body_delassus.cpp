#include "constraint/body_delassus.hpp"

#include <algorithm>

namespace cairn {

void BodyDelassus::update() {
  resize(rows_.size());
  impulses_.resize(bodies_.node_count());
  velocities_.resize(bodies_.node_count());
  used_nodes_.assign(bodies_.node_count(), 0);
  diagonal_.assign(rows_.size(), Mat3{});
  sweep_blocks_.assign(rows_.size(), Mat3{});
  for (int contact = 0; contact < rows_.size(); ++contact) {
    for (const ContactRows::Side& side : rows_.sides(contact)) {
      const Mat3 block = side_block(side);
      diagonal_[contact] += block;
      sweep_blocks_[contact] += ghosts_.sharers(side.body) * block;
      for (int k = 0; k < side.point.count; ++k) used_nodes_[side.point.nodes[k]] = 1;
    }
  }
  ghosts_.select_nodes(used_nodes_);
}

Mat3 BodyDelassus::side_block(const ContactRows::Side& side) const {
  const Body& body = bodies_.all()[side.body];
  SurfacePoint point = side.point;
  for (int& node : point.nodes) node -= body.first_node;
  return side.to_contact * body.prototype->compliance().at(point) * transposed(side.to_contact);
}

std::span<const Vec3> BodyDelassus::nodal_impulses(std::span<const Vec3> impulses) const {
  rows_.scatter(impulses, impulses_);
  ghosts_.add_to_owners(impulses_);
  return impulses_;
}

void BodyDelassus::relative_velocities(std::span<const Vec3> velocities,
                                       std::span<Vec3> relative) const {
  std::ranges::copy(velocities, velocities_.begin());
  ghosts_.copy_to_ghosts(velocities_);
  rows_.gather(velocities_, relative);
}

void BodyDelassus::multiply(std::span<const Vec3> impulses, std::span<Vec3> velocities) const {
  bodies_.respond(nodal_impulses(impulses), velocities_);
  ghosts_.copy_to_ghosts(velocities_);
  rows_.gather(velocities_, velocities);
}

Mat3 BodyDelassus::sweep_block(int contact) const { return sweep_blocks_[contact]; }

Vec3 BodyDelassus::sweep_velocity(int contact) const { return rows_.gather(contact, velocities_); }

void BodyDelassus::sweep_add(int contact, const Vec3& impulse) const {
  for (const ContactRows::Side& side : rows_.sides(contact)) {
    const Body& body = bodies_.all()[side.body];
    const Vec3 share = ghosts_.sharers(side.body) * transpose_times(side.to_contact, impulse);
    for (int k = 0; k < side.point.count; ++k) {
      body.prototype->compliance().add_response(side.point.nodes[k] - body.first_node,
                                                side.point.weights[k] * share,
                                                body.surface_of(velocities_));
    }
  }
}

}  // namespace cairn
