#pragma once

#include <numeric>
#include <optional>
#include <vector>

#include "core/algebra/inner_product.hpp"
#include "solver/contact_problem.hpp"
#include "solver/packed/packed_delassus.hpp"
#include "support/vectors.hpp"

namespace cairn {

/// The packed form of W = G Gᵀ. Every contact is coupled to every other, as if all were on one
/// body, so each has a pack to itself. The states are Gᵀ R, one to a register.
class PackedDense final : public PackedDelassus, PackedBlock {
 public:
  explicit PackedDense(const std::vector<std::vector<Vec3>>& columns) : columns_(columns) {
    const std::vector<BodyIndexPair> ends(columns.front().size());
    tiling_.assign(ends, 1, [](int /*body*/) { return Vec3{}; });
    const std::array members{std::vector<int>(tiling_.order().begin(), tiling_.order().end())};
    colouring_.assign(ends, 1, tiling_, members);
  }

  void multiply(std::span<const Vec3> impulses, std::span<Vec3> velocities) override {
    std::ranges::fill(velocities, Vec3{});
    for (const auto& column : columns_) {
      const auto mode = static_cast<float>(ranks_.sum(inner_product(column, impulses)));
      for (std::size_t c = 0; c < column.size(); ++c) velocities[c] += mode * column[c];
    }
  }

  [[nodiscard]] const Tiling& tiling() const override { return tiling_; }
  [[nodiscard]] const Colouring& colouring() const override { return colouring_; }
  [[nodiscard]] std::span<const PackedBlock* const> blocks() const override {
    return {&only_block_, columns_.front().empty() ? 0U : 1U};
  }
  [[nodiscard]] int state_size() const override { return static_cast<int>(columns_.size()); }

  void gather(const Colouring::Batch& batch, std::span<const SimdFloat> states,
              BatchVectors& velocities) const override {
    velocities = {};
    for_each_entry(batch, [&](int pack, int axis, int mode, float entry) {
      velocities[pack][axis][0] += entry * states[mode][0];
    });
  }
  void push(const Colouring::Batch& batch, const BatchVectors& impulses,
            std::span<SimdFloat> states) const override {
    for_each_entry(batch, [&](int pack, int axis, int mode, float entry) {
      states[mode][0] += static_cast<float>(ranks_.size()) * entry * impulses[pack][axis][0];
    });
  }

  void note_shared(std::span<const SimdFloat> /*states*/) override {}
  void reconcile(std::span<SimdFloat> states) override {
    std::vector<double> sums;
    for (const SimdFloat& state : states) sums.push_back(state[0]);
    ranks_.sum_each(sums);
    for (std::size_t j = 0; j < sums.size(); ++j)
      states[j][0] = static_cast<float>(sums[j] / ranks_.size());
  }

 private:
  template <class Visit>
  void for_each_entry(const Colouring::Batch& batch, const Visit& visit) const {
    for (int pack = 0; pack < batch.packs; ++pack) {
      const int contact = colouring_.contact_or_first(batch.first_pack + pack, 0);
      for (int entry = 0; entry < 3 * state_size(); ++entry) {
        visit(pack, entry % 3, entry / 3,
              static_cast<float>(columns_[entry / 3][contact][entry % 3]));
      }
    }
  }

  Communicator ranks_;
  const std::vector<std::vector<Vec3>>& columns_;
  Tiling tiling_;
  Colouring colouring_;
  const PackedBlock* only_block_ = this;
};

/// W = G Gᵀ for a random G with `rank` columns. The contacts are dealt to the ranks in turn.
class DenseDelassus final : public Delassus {
 public:
  DenseDelassus(int contacts, int rank, double scale, Random& random) : columns_(rank) {
    for (int c = 0; c < contacts; ++c) {
      const bool own = c % ranks_.size() == ranks_.rank();
      if (own) diagonal_.emplace_back();
      for (auto& column : columns_) {
        const Vec3 entry = std::sqrt(scale) * random.vector();
        if (!own) continue;
        column.push_back(entry);
        diagonal_.back() += outer(entry, entry);
      }
    }
  }

  [[nodiscard]] const Communicator& ranks() const override { return ranks_; }
  [[nodiscard]] std::span<const Mat3> diagonal() const override { return diagonal_; }

  void multiply(std::span<const Vec3> impulses, std::span<Vec3> velocities) const override {
    begin_sweep();
    for (int c = 0; c < std::ssize(impulses); ++c) add(c, impulses[c]);
    ranks_.sum_each(modes_);
    for (int c = 0; c < std::ssize(impulses); ++c) velocities[c] = sweep_change(c);
  }

  [[nodiscard]] const BlockMatrix* entries(std::size_t max_blocks) const override {
    const auto size = static_cast<int>(diagonal_.size());
    Cliques all(1, std::vector<int>(size));
    std::iota(all[0].begin(), all[0].end(), 0);
    entries_ = BlockMatrix::coupling(size, all, offers_entries ? max_blocks : 0);
    if (!entries_) return nullptr;
    for (const auto& column : columns_) {
      for (int k = 0; k < size * size; ++k)
        entries_->blocks[k] += outer(column[k / size], column[k % size]);
    }
    return &*entries_;
  }

  [[nodiscard]] WorkEstimate estimate_work() const override {
    return {.sweep = ranks_.sum(static_cast<double>(diagonal_.size() * columns_.size())) / 3};
  }

  void begin_sweep() const override { modes_.assign(columns_.size(), 0); }
  [[nodiscard]] Mat3 sweep_block(int contact) const override {
    return ranks_.size() * diagonal_[contact];
  }
  [[nodiscard]] Vec3 sweep_change(int contact) const override {
    Vec3 sum;
    for (std::size_t j = 0; j < columns_.size(); ++j) sum += modes_[j] * columns_[j][contact];
    return sum;
  }
  void sweep_add(int contact, const Vec3& impulse) const override {
    add(contact, ranks_.size() * impulse);
  }

  [[nodiscard]] PackedDelassus* packed(const RowLaws* /*laws*/) const override {
    return offers_packed ? &packed_.emplace(columns_) : nullptr;
  }

  bool offers_entries = true;
  mutable bool offers_packed = false;

 private:
  void add(int contact, const Vec3& impulse) const {
    for (std::size_t j = 0; j < columns_.size(); ++j)
      modes_[j] += dot(columns_[j][contact], impulse);
  }

  Communicator ranks_;
  std::vector<std::vector<Vec3>> columns_;
  std::vector<Mat3> diagonal_;
  mutable std::vector<double> modes_;
  mutable std::optional<BlockMatrix> entries_;
  mutable std::optional<PackedDense> packed_;
};

}  // namespace cairn
