#include "constraint/delassus/body_delassus.hpp"

#include <algorithm>

#include "constraint/delassus/assembled_delassus.hpp"
#include "constraint/delassus/held_contact.hpp"
#include "constraint/packed/packed_affine.hpp"
#include "constraint/packed/packed_elements.hpp"
#include "constraint/packed/packed_rigid.hpp"
#include "core/chunks.hpp"

namespace cairn {

void BodyDelassus::update(std::span<const Contact> contacts) {
  contacts_ = contacts;
  entries_.reset();
  find_diagonal();
}

std::span<const Mat3> BodyDelassus::diagonal() const {
  if (diagonal_.empty()) find_diagonal();
  return diagonal_;
}

void BodyDelassus::find_diagonal() const {
  diagonal_.resize(rows_.size() + wrenches_.size());
  const bool may_share = !bodies_.kinds().has_sparse_compliance;
  for_each_index(rows_.size(), may_share ? min_threaded_contacts : rows_.size() + 1,
                 [&](int contact) { diagonal_[contact] = block(contact, false); });
  for (int row = 0; row < wrenches_.size(); ++row) {
    diagonal_[rows_.size() + row] = wrench_block(row, false);
  }
}

Mat3 BodyDelassus::wrench_block(int row, bool shared) const {
  // Supports, or a row that is not whole, can make the block singular, where it must be definite.
  constexpr double min_share = 1e-8;
  scratch_.resize(bodies_.node_count());
  Mat3 sum;
  double inverse_mass = 0;
  for (const WrenchRows::Side& side : wrenches_.sides_of(row)) {
    sum +=
        (shared ? ghosts_.sharers(side.body) : 1) * wrenches_.compliance(response_, side, scratch_);
    inverse_mass += 1 / bodies_.all()[side.body].prototype->inertia().mass;
  }
  return sum + Mat3::diagonal(min_share * (trace(sum) + inverse_mass));
}

[[gnu::flatten]] Mat3 BodyDelassus::block(int contact, bool shared) const {
  if (bodies_.are_rigid_spheres()) {
    double sum = 0;
    const auto add = [&](int body) {
      sum += (shared ? ghosts_.sharers(body) : 1) / bodies_.all()[body].prototype->inertia().mass;
    };
    const auto [first, second] = rows_.ends()[contact];
    add(first);
    if (second != first) add(second);
    return Mat3::diagonal(sum * Vec3{3.5, 3.5, 1});  // 1 + m r² / I across the normal
  }
  Mat3 sum;
  if (!bodies_.kinds().has_elements && !shared) {
    contacts_[contact].for_each_side([&](int body, const SurfacePoint& point, double /*sign*/) {
      bodies_.responder_of(body).add_compliance(response_, bodies_.all()[body].member,
                                                arm_of(point), sum);
    });
    return congruence(rows_.frame(contact), sum);
  }
  contacts_[contact].for_each_side([&](int body, const SurfacePoint& point, double /*sign*/) {
    sum += (shared ? ghosts_.sharers(body) : 1) *
           bodies_.batch_of(body).compliance_at(response_, body, point, rows_.frame(contact));
  });
  const auto held = HeldContact::of(contacts_[contact], bodies_, response_);
  return held ? held->definite_block(sum, rows_.frame(contact)) : sum;
}

void BodyDelassus::scatter(std::span<const Vec3> impulses, std::span<Vec3> nodal) const {
  wrenches_.scatter(impulses.subspan(rows_.size()), nodal);
  rows_.scatter(impulses, nodal);
  ghosts_.add_to_owners(nodal);
}

void BodyDelassus::respond(std::span<const Vec3> impulses, std::span<Vec3> nodal) const {
  scatter(impulses, nodal);
  bodies_.apply_inverse(response_, nodal);
  ghosts_.copy_to_ghosts(nodal);
}

std::vector<Vec3> BodyDelassus::nodal_impulses(std::span<const Vec3> impulses) const {
  std::vector<Vec3> nodal(bodies_.node_count());
  scatter(impulses, nodal);
  return nodal;
}

std::vector<Vec3> BodyDelassus::nodal_response(std::span<const Vec3> impulses) const {
  std::vector<Vec3> nodal(bodies_.node_count());
  respond(impulses, nodal);
  return nodal;
}

void BodyDelassus::multiply(std::span<const Vec3> impulses, std::span<Vec3> velocities) const {
  nodal_.resize(bodies_.node_count());
  fill_chunks(flat(nodal_), 0.0);
  respond(impulses, nodal_);
  rows_.gather(nodal_, velocities);
  wrenches_.gather(nodal_, velocities.subspan(rows_.size()));
}

const BlockMatrix* BodyDelassus::entries(std::size_t max_blocks) const {
  if (!entries_)
    entries_ = assemble_delassus(response_, contacts_, rows_, wrenches_, bodies_, max_blocks);
  return entries_ ? &*entries_ : nullptr;
}

void BodyDelassus::begin_sweep() const { sweep_changes_.assign(bodies_.node_count(), {}); }

Relaxer* BodyDelassus::relaxer(const RelaxationStart& start) const {
  if (!bodies_.are_rigid_spheres()) return nullptr;
  if (std::ssize(contacts_) >= many_contacts) diagonal_ = std::vector<Mat3>();
  relaxer_.start(start, ranks_.size() > 1);
  return &relaxer_;
}

PackedDelassus* BodyDelassus::packed() const {
  const BodyKinds& kinds = bodies_.kinds();
  if (kinds.has_elements && (response_ == Response::rigid || kinds.has_sparse_compliance))
    return nullptr;
  if (!packed_ && kinds.has_elements) {
    packed_ = std::make_shared<PackedElements>(rows_, bodies_, ghosts_, ranks_);
  } else if (!packed_ && kinds.has_pseudo_rigid && response_ == Response::elastic) {
    packed_ = std::make_shared<PackedAffine>(rows_, bodies_, ghosts_, ranks_);
  } else if (!packed_) {
    packed_ = std::make_shared<PackedRigid>(rows_, bodies_, ghosts_, ranks_);
  }
  return packed_->assign(contacts_) ? packed_.get() : nullptr;
}

Mat3 BodyDelassus::sweep_block(int contact) const {
  if (ranks_.size() == 1) return diagonal()[contact];
  if (contact >= rows_.size()) return wrench_block(contact - rows_.size(), true);
  bool shared = false;
  contacts_[contact].for_each_side([&](int body, const SurfacePoint& /*point*/, double /*sign*/) {
    shared = shared || ghosts_.sharers(body) > 1;
  });
  return shared ? block(contact, true) : diagonal()[contact];
}

Vec3 BodyDelassus::sweep_change(int contact) const {
  Vec3 relative;
  if (contact >= rows_.size()) {
    for (const WrenchRows::Side& side : wrenches_.sides_of(contact - rows_.size())) {
      relative += wrenches_.change_at(side, sweep_changes_);
    }
    return relative;
  }
  contacts_[contact].for_each_side([&](int body, const SurfacePoint& point, double sign) {
    relative += sign * bodies_.batch_of(body).change_at(body, point, sweep_changes_);
  });
  return rows_.frame(contact) * relative;
}

void BodyDelassus::sweep_add(int contact, const Vec3& impulse) const {
  if (contact >= rows_.size()) {
    for (const WrenchRows::Side& side : wrenches_.sides_of(contact - rows_.size())) {
      wrenches_.add_response(response_, side, ghosts_.sharers(side.body) * impulse, sweep_changes_);
    }
    return;
  }
  const Vec3 in_space = transpose_times(rows_.frame(contact), impulse);
  contacts_[contact].for_each_side([&](int body, const SurfacePoint& point, double sign) {
    bodies_.batch_of(body).add_response(response_, body, point,
                                        sign * ghosts_.sharers(body) * in_space, sweep_changes_);
  });
}

}  // namespace cairn
