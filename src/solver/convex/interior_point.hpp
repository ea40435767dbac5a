#pragma once

#include <vector>

#include "linear/gmres.hpp"
#include "solver/iterate.hpp"
#include "solver/linear/block_lu.hpp"
#include "solver/linear/jacobi.hpp"

namespace cairn {

/// A primal–dual interior-point method on second-order cones, with Nesterov and Todd's scaling and
/// Mehrotra's predictor and corrector. It is a ConvexMethod.
///
/// With S = √ρ diag(μ, μ, 1), R = S x and y = S U, the law is x ∘ y = 0 with both in the cone
/// ‖x_T‖ ≤ x_N. Each iteration solves (S W S + G²) Δx = b twice by GMRES. The preconditioner is
/// the factorisation of each rank's part or, where that is too large, the diagonal blocks.
class InteriorPoint {
 public:
  explicit InteriorPoint(const Communicator& ranks);

  /// Prepares for the solves of one problem.
  void begin(const Delassus& delassus);

  /// Iterates from near `best`, and replaces it by each better iterate. Collective.
  void solve(SolveContext& context, Iterate& best);

 private:
  void start_near(SolveContext& context, const Iterate& iterate, double gap);
  /// False if the iterate has reached the cones' boundaries, to round-off.
  [[nodiscard]] bool iterate(SolveContext& context);
  void factorise(SolveContext& context);
  /// Sets dx_ and dy_ so that λ ∘ (G dx + G⁻¹ dy) = targets, and y is S U after a whole step.
  void find_direction(SolveContext& context, const std::vector<Vec3>& targets);
  [[nodiscard]] double longest_step(const Communicator& ranks) const;
  void evaluate(SolveContext& context);

  Gmres gmres_;
  Jacobi jacobi_;
  BlockLu factors_;
  bool has_factors_ = false;
  Iterate current_;

  // One for each contact:
  std::vector<Vec3> scales_;    ///< the diagonal of S
  std::vector<Mat3> scalings_;  ///< G
  std::vector<Mat3> barriers_;  ///< G², and a little more for a singular W
  std::vector<Vec3> x_, y_, dx_, dy_;
};

}  // namespace cairn
