#pragma once

#include <vector>

#include "solver/contact_problem.hpp"

namespace cairn {

/// A whole contact problem as plain data.
struct StoredProblem {
  BlockMatrix delassus{};
  std::vector<Vec3> free_velocity{};
  std::vector<double> friction{};
  std::vector<Vec3> guess{};  ///< impulses to start from, if there are any
};

/// W from its entries, on one rank. They may be slightly unsymmetric.
class StoredDelassus final : public Delassus {
 public:
  /// The matrix must outlive this object.
  explicit StoredDelassus(const BlockMatrix& matrix);

  [[nodiscard]] const Communicator& ranks() const override { return ranks_; }
  void multiply(std::span<const Vec3> impulses, std::span<Vec3> velocities) const override;
  [[nodiscard]] std::span<const Mat3> diagonal() const override { return diagonal_; }
  [[nodiscard]] const BlockMatrix* entries(std::size_t /*max_blocks*/) const override {
    return &matrix_;
  }
  [[nodiscard]] WorkEstimate estimate_work() const override {
    const double product = static_cast<double>(matrix_.blocks.size()) + 12.0 * matrix_.rows();
    return {.sweep = 1 + product / 3};
  }
  [[nodiscard]] bool is_stored() const override { return true; }

  void begin_sweep() const override { added_.assign(diagonal_.size(), {}); }
  [[nodiscard]] Mat3 sweep_block(int contact) const override { return diagonal_[contact]; }
  [[nodiscard]] Vec3 sweep_change(int contact) const override {
    return matrix_.row_times(contact, added_);
  }
  void sweep_add(int contact, const Vec3& impulse) const override { added_[contact] += impulse; }

 private:
  const BlockMatrix& matrix_;
  Communicator ranks_{MPI_COMM_SELF};
  std::vector<Mat3> diagonal_;
  mutable std::vector<Vec3> added_;
};

}  // namespace cairn
