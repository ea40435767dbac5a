#pragma once

#include <memory>
#include <span>
#include <vector>

#include "solver/body_space.hpp"
#include "solver/linear/block_lu.hpp"
#include "solver/linear/distributed_lu.hpp"

namespace cairn {

/// Solves (X H A⁻¹ Hᵀ + E) ΔR = C, for 3×3 blocks X and regular E, through the bodies' velocities:
///
///   (A + Hᵀ E⁻¹ X H) Δu = Hᵀ E⁻¹ C,     ΔR = E⁻¹ (C − X H Δu)
///
/// That matrix is sparse and regular, however redundant the contacts are. Each function is
/// collective.
class BodySpaceFactors {
 public:
  explicit BodySpaceFactors(const Communicator& ranks) : ranks_(ranks) {}

  /// Returns the products of two blocks that a factorisation takes, which are infinite if the
  /// factors would be too large. `space` must last while they are in use.
  [[nodiscard]] double analyse(const BodySpace& space);

  void factorise(std::span<const Mat3> x, std::span<const Mat3> e);

  /// Returns ΔR, in memory that the next call reuses.
  [[nodiscard]] std::span<const Vec3> solve(std::span<const Vec3> c);

 private:
  /// Rows in a run with the same columns, as those of two rigid bodies are.
  struct Run {
    int begin = 0;
    int end = 0;
  };

  void find_runs();
  /// Sets this rank's part of the matrix. False if it would be too large.
  [[nodiscard]] bool find_pattern();
  /// Analyses the sum of the ranks' patterns on the first rank, and returns its updates there.
  [[nodiscard]] double analyse_sum();
  void add_run(const Run& run, const int*& places);

  Communicator ranks_;
  const BodySpace* space_ = nullptr;
  std::vector<Run> runs_;
  BlockMatrix pattern_;
  std::vector<int> places_;  ///< in that, of each run's square of blocks, and then of A's blocks
  std::vector<PaddedBlock> blocks_;
  std::vector<PaddedBlock> weighted_;  ///< E⁻¹ X H, of one run
  std::vector<PaddedBlock> flipped_;   ///< the transposes of H's blocks

  // One of these is in use:
  BlockLu local_;
  std::unique_ptr<DistributedLu> distributed_;
  bool is_singular_ = false;

  // Of each row:
  std::vector<PaddedBlock> inverses_;   ///< E⁻¹
  std::vector<PaddedBlock> couplings_;  ///< E⁻¹ X
  std::vector<Vec3> changes_;

  // Of each block of unknowns:
  std::vector<Vec3> velocities_;
  std::vector<PaddedVector> sums_;
};

}  // namespace cairn
