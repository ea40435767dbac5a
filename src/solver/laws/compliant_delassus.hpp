#pragma once

#include <optional>
#include <vector>

#include "solver/contact_problem.hpp"

namespace cairn {

/// W + E, for a diagonal E ≥ 0: the velocity that each row's own spring gives way by, for a unit
/// impulse.
class CompliantDelassus final : public Delassus {
 public:
  /// Both must last, unchanged, while this is in use.
  void assign(const Delassus& rigid, std::span<const Vec3> compliances);

  [[nodiscard]] const Communicator& ranks() const override { return rigid_->ranks(); }
  void multiply(std::span<const Vec3> impulses, std::span<Vec3> velocities) const override;
  [[nodiscard]] std::span<const Mat3> diagonal() const override { return diagonal_; }
  [[nodiscard]] const BlockMatrix* entries(std::size_t max_blocks) const override;
  [[nodiscard]] const BodySpace* body_space() const override { return rigid_->body_space(); }
  [[nodiscard]] bool acts_on_split_body() const override { return rigid_->acts_on_split_body(); }
  [[nodiscard]] std::span<const Vec3> compliances() const override { return compliances_; }
  [[nodiscard]] WorkEstimate estimate_work() const override { return rigid_->estimate_work(); }
  [[nodiscard]] PackedDelassus* packed(const RowLaws* laws) const override {
    return rigid_->packed(laws);
  }
  void begin_sweep() const override;
  [[nodiscard]] Mat3 sweep_block(int contact) const override {
    return rigid_->sweep_block(contact) + block(contact);
  }
  [[nodiscard]] Vec3 sweep_change(int contact) const override {
    return rigid_->sweep_change(contact) + sweep_changes_[contact];
  }
  void sweep_add(int contact, const Vec3& impulse) const override;

 private:
  [[nodiscard]] Mat3 block(int contact) const { return Mat3::diagonal(compliances_[contact]); }

  const Delassus* rigid_ = nullptr;
  std::span<const Vec3> compliances_;
  std::vector<Mat3> diagonal_;
  mutable std::optional<BlockMatrix> entries_;
  mutable std::vector<Vec3> sweep_changes_;  ///< those of E
};

}  // namespace cairn
