#pragma once

#include <optional>
#include <span>
#include <vector>

#include "linear/coupled_multigrid.hpp"
#include "solver/multigrid/row_patches.hpp"

namespace cairn {

/// H and A of a body space with split bodies, and multigrid for A + Hᵀ D H. A vector of motions or
/// forces has the blocks that this rank owns: those of each solid, and then the other bodies'. All
/// but the accessors is collective.
class CoupledBodies {
 public:
  /// `space` must outlive this object.
  CoupledBodies(const BodySpace& space, const Communicator& ranks);

  [[nodiscard]] int size() const { return blocks_.whole().own(); }
  [[nodiscard]] std::span<const Vec3> diagonal() const { return diagonal_; }

  /// For each row, the impulse that changes its velocity by about 1 if only its nodes give way.
  /// Without a node of a split body it is zero.
  [[nodiscard]] std::span<const double> stiffnesses() const { return stiffnesses_; }
  /// Whether precondition() is exact for the bodies that are not split.
  [[nodiscard]] bool factorises_others() const {
    return CoupledMultigrid::factorises(blocks_.part(solid_count()).total());
  }

  /// velocities = H motions
  void gather(std::span<const Vec3> motions, std::span<Vec3> velocities) const;
  /// forces = Hᵀ impulses
  void scatter(std::span<const Vec3> impulses, std::span<Vec3> forces) const;
  /// forces = A motions
  void multiply(std::span<const Vec3> motions, std::span<Vec3> forces) const;

  /// Takes a symmetric, positive semidefinite block of D for each row. Returns false if the sum is
  /// singular.
  [[nodiscard]] bool couple(std::span<const Mat3> blocks);
  /// motions ≈ (A + Hᵀ D H)⁻¹ forces
  void precondition(std::span<const Vec3> forces, std::span<Vec3> motions) const {
    multigrid_->apply(forces, motions);
  }

  /// A cheap part of A⁻¹ forces, which is the largest for a stiff body: the solids' rigid motion,
  /// and the other bodies' by the diagonal.
  void respond_roughly(std::span<const Vec3> forces, std::span<Vec3> motions) const;

  /// Makes the next product with W take the solids' guesses for their motions.
  void trust_guesses() const {
    for (MultigridSolver* solid : space_.solids) solid->trust_guess();
  }
  /// After a product with W, counts the motions from its solution on, and gives Hᵀ R − A u there.
  /// That is zero on the bodies that are not split.
  void take_origin(std::span<Vec3> imbalance);
  /// Has the solids' next solves start from these motions.
  void hand_over(std::span<const Vec3> motions) const;

 private:
  [[nodiscard]] int solid_count() const { return static_cast<int>(space_.solids.size()); }
  template <class Entry>
  [[nodiscard]] std::span<Entry> part_of(std::span<Entry> all, int part) const {
    return all.subspan(blocks_.offset_of(part), blocks_.part(part).own());
  }
  void find_stiffnesses();

  const BodySpace& space_;
  Communicator ranks_;
  StackedRuns blocks_;
  RowPatch patch_;
  BlockOverlap overlap_;      ///< of its columns
  BlockOverlap row_overlap_;  ///< of its rows
  BlockMatrix columns_;  ///< (Hᵀ, I), for the patch's rows and then the other bodies' rows of A
  std::vector<Vec3> diagonal_;
  std::vector<Vec3> origin_;  ///< of the solids' motions
  std::vector<double> stiffnesses_;
  std::optional<CoupledMultigrid> multigrid_;

  // Scratch, for each of the patch's columns and rows:
  mutable std::vector<Vec3> used_;
  mutable std::vector<Vec3> at_rows_;
};

}  // namespace cairn
