#include "solver/laws/compliant_delassus.hpp"

namespace cairn {

void CompliantDelassus::assign(const Delassus& rigid, std::span<const Vec3> compliances) {
  rigid_ = &rigid;
  compliances_ = compliances;
  entries_.reset();
  diagonal_.assign(rigid.diagonal().begin(), rigid.diagonal().end());
  for (int c = 0; c < std::ssize(diagonal_); ++c) diagonal_[c] += block(c);
}

void CompliantDelassus::multiply(std::span<const Vec3> impulses, std::span<Vec3> velocities) const {
  rigid_->multiply(impulses, velocities);
  for (std::size_t c = 0; c < velocities.size(); ++c) {
    for (int i = 0; i < 3; ++i) velocities[c][i] += compliances_[c][i] * impulses[c][i];
  }
}

const BlockMatrix* CompliantDelassus::entries(std::size_t max_blocks) const {
  if (entries_) return &*entries_;
  const BlockMatrix* rigid = rigid_->entries(max_blocks);
  if (rigid == nullptr) return nullptr;
  BlockMatrix& sum = entries_.emplace(*rigid);
  for (int c = 0; c < sum.rows(); ++c) sum.blocks[sum.find(c, c)] += block(c);
  return &sum;
}

void CompliantDelassus::begin_sweep() const {
  rigid_->begin_sweep();
  sweep_changes_.assign(diagonal_.size(), {});
}

void CompliantDelassus::sweep_add(int contact, const Vec3& impulse) const {
  rigid_->sweep_add(contact, impulse);
  sweep_changes_[contact] += block(contact) * impulse;
}

}  // namespace cairn
