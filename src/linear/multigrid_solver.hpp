#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "linear/block_overlap.hpp"
#include "linear/conjugate_gradients.hpp"
#include "linear/matrix_sum.hpp"
#include "linear/nodal_rows.hpp"
#include "linear/v_cycle.hpp"

namespace cairn {

/// Solves A x = b for one solid whose elements are shared among all ranks, by multigrid.
///
/// A rank has the nodes of its elements, and owns the first of them. Its matrix and its forces are
/// its elements' *parts* of the sums. A solution is *whole*: the same on all ranks that have a
/// node. The rigid motions that no support forbids are solved for exactly. So the accuracy is that
/// of the deformation, however small that is beside them. All but the accessors is collective.
class MultigridSolver {
 public:
  /// `ids` number the rank's nodes as `nodes` does. `held` is empty, or flags each of their
  /// unknowns. `accuracy` is the error that a solution may have over its size, both by the root of
  /// their energy. Errors start with `name`.
  MultigridSolver(std::vector<long long> ids, RankRuns nodes, std::span<const char> held,
                  double accuracy, std::string name, const Communicator& ranks);

  /// Replaces `held`, from the next assign() on.
  void hold(std::span<const char> held) { std::ranges::copy(held, held_.begin()); }

  /// Takes this rank's part of A, with full blocks, and the places of its nodes. Returns false if A
  /// is seen not to be positive definite, and solve() must then wait for one that is.
  [[nodiscard]] bool assign(const SparseRows& part, std::span<const Vec3> places);

  /// A surer test than that of assign(), at the cost of a rough solve.
  [[nodiscard]] bool seems_positive_definite() const;

  /// From the parts of b to the whole x, which is zero where held. It starts from solution().
  /// Throws a RunError if it does not converge.
  void solve(std::span<const Vec3> forces, std::span<Vec3> changes);

  /// Replaces solution() by a guess, on the owned nodes.
  void start_from(std::span<const Vec3> guess);
  /// Makes the next solve() mend only the rigid motion of that guess.
  void trust_guess() { trusts_guess_ = true; }

  // On the owned nodes:
  [[nodiscard]] std::span<const Vec3> solution() const { return solution_; }
  /// forces = A motions
  void multiply(std::span<const Vec3> motions, std::span<Vec3> forces) const {
    rows_->multiply(motions, forces);
  }
  /// The part of A⁻¹ forces that is a free rigid motion.
  void respond_rigidly(std::span<const Vec3> forces, std::span<Vec3> motions) const;
  /// b − A x, of the last solve.
  void find_imbalance(std::span<Vec3> imbalance) const;
  [[nodiscard]] std::span<const Vec3> diagonal() const { return diagonal_; }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const RankRuns& nodes() const { return nodes_; }
  [[nodiscard]] const BlockOverlap& overlap() const { return overlap_; }
  /// A held unknown has only its diagonal in the first level's matrix.
  [[nodiscard]] const std::vector<GridLevel>& levels() const { return levels_; }

 private:
  /// A free rigid motion t, with t · A t = 1, and A t.
  struct Mode {
    std::vector<Vec3> motion;
    std::vector<Vec3> force;
  };

  [[nodiscard]] double inner(std::span<const Vec3> a, std::span<const Vec3> b) const;
  void clear_held(std::span<Vec3> owned) const;
  void assemble(const SparseRows& part);
  /// The six rigid motions, one after the other.
  [[nodiscard]] std::vector<Vec3> rigid_motions(std::span<const Vec3> places) const;
  [[nodiscard]] bool find_free_modes(std::span<const Vec3> motions);
  /// The work of the forces on each free mode.
  [[nodiscard]] std::array<double, 6> amounts_of(std::span<const Vec3> forces) const;
  /// The same, and it takes that part out of the forces.
  std::array<double, 6> balance(std::span<Vec3> forces) const;
  /// Takes the free modes out of a motion.
  void deflate(std::span<Vec3> motion) const;
  /// motion ≈ A⁻¹ forces, without the free modes in either.
  void precondition(std::span<Vec3> forces, std::span<Vec3> motion) const;
  /// Improves x, for a b on which the free modes do no work.
  [[nodiscard]] Convergence iterate(std::span<const Vec3> b, double accuracy,
                                    std::span<Vec3> x) const;
  void require(Convergence convergence) const;

  std::vector<long long> ids_;
  RankRuns nodes_;
  std::vector<char> held_;
  double accuracy_;
  std::string name_;
  Communicator ranks_;
  BlockOverlap overlap_;

  std::vector<GridLevel> levels_;
  std::optional<NodalRows> rows_;
  std::optional<VCycle> cycle_;
  std::vector<Mode> modes_;
  std::vector<Vec3> diagonal_;

  std::vector<Vec3> rhs_;
  std::vector<Vec3> solution_;
  std::vector<Vec3> deformation_;  ///< the last solution, less its free rigid motion
  bool is_solved_ = false;         ///< for rhs_
  bool trusts_guess_ = false;
};

}  // namespace cairn
