#pragma once

#include <vector>

#include "distribution/repartition.hpp"
#include "distribution/workload.hpp"

namespace cairn {

/// Decides when to share out the bodies and the constraints again, from counted work alone.
///
/// While an imbalance is above the tolerance, it adds up the work that the busiest rank does beyond
/// the mean. Once that waste would have paid for a move, it plans one. It takes the plan if the
/// gain would have repaid the move over the steps since the last, and otherwise waits longer.
class Balancer {
 public:
  /// The same on every rank. Work is in the unit of body/cost.hpp.
  struct Account {
    long long rebalances = 0;
    double waste = 0;            ///< since the last plan
    double effort = 0;           ///< the steps since the last move, in steps of 40 products
    double patience = 2;         ///< the moves that the waste must pay for
    double settled_ghosts = -1;  ///< their mean work after the last plan; negative until known
    bool has_plan = false;       ///< for the start of the next step
  };

  explicit Balancer(const ParallelSettings& settings) : settings_(settings) {}

  /// After the step with that number, from one, which took so many products with W. Collective.
  void review(const Scene& scene, long long step, long long products);

  /// Before a step. It comes then so that the last step's contacts can still be observed.
  /// Collective.
  void carry_out(Scene& scene);

  // For a checkpoint:
  [[nodiscard]] const Account& account() const { return account_; }
  [[nodiscard]] const std::vector<Move>& moves() const { return moves_; }
  void resume(const Account& account, std::vector<Move> moves);

 private:
  void adopt(Repartition plan);

  ParallelSettings settings_;
  Account account_;
  std::vector<Move> moves_;
};

}  // namespace cairn
