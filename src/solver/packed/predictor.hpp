#pragma once

#include <span>
#include <vector>

#include "solver/iterate.hpp"
#include "solver/packed/anderson.hpp"
#include "solver/packed/momentum.hpp"
#include "solver/packed/packed_delassus.hpp"

namespace cairn {

/// Improves a start by accelerated Gauss–Seidel sweeps in single precision.
///
/// An impact among particles changes the states of a few contacts, and makes last step's impulses a
/// poor guess around them. A sweep mends that for the cost of a product with W, where Newton's
/// method would need an iteration for each change of state.
class Predictor {
 public:
  struct Goal {
    double merit = 0;
    long long max_sweeps = 0;
  };

  /// Sweeps from `start` until the merit is about the goal's, or falls too slowly. Returns the
  /// count of sweeps. Collective.
  int predict(PackedDelassus& delassus, SolveContext& context, const Iterate& start,
              const Goal& goal, std::span<Vec3> impulses);

 private:
  /// Impulses and velocities are scaled as the merit's are, and by its typical velocity.
  struct Pack {
    Triple<SimdFloat> velocity{};  ///< at the start
    SimdFloat scale{};             ///< √ρ; zero in a lane without a contact
    SimdFloat friction{};
    /// A change times this is about the residual. It undoes the shortening of the step, and has a
    /// second factor of 1 / relaxation, as measured, for what the rest of a crowd changes later in
    /// the sweep.
    SimdFloat change_weight{};
    SimdFloat normal_step{};
    SimdFloat tangent_step{};
    std::array<SimdFloat, 2> coupling{};  ///< of the tangential velocities to the normal impulse
  };

  void load(const SolveContext& context, const Iterate& start, int pack);
  void unload(const SolveContext& context, int pack, std::span<Vec3> impulses) const;

  // These return the sum of the squared residuals that they meet. For each register of impulses,
  // they keep take(its index, its new value, its change, its residual).
  template <class Take>
  SimdFloat visit(const Colouring::Batch& batch, const Take& take);
  template <class Take>
  double sweep(const Take& take);

  // These return that sum over all ranks.
  double sweep_after_anderson(const Communicator& ranks, bool is_first);
  double sweep_with_momentum(const Communicator& ranks, bool is_first);

  /// In registers.
  [[nodiscard]] int impulse_count() const { return 3 * static_cast<int>(packs_.size()); }
  [[nodiscard]] std::span<SimdFloat> states() { return std::span(point_).subspan(impulse_count()); }

  PackedDelassus* delassus_ = nullptr;
  bool is_convex_ = false;
  std::vector<Pack> packs_;
  std::vector<SimdFloat> point_;  ///< the impulses of each pack, and then the changes of the states
  std::vector<double> squares_;   ///< of each part of the tiling
  Anderson anderson_;
  Momentum momentum_;
};

}  // namespace cairn
