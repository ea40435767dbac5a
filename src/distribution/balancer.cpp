#include "distribution/balancer.hpp"

#include <algorithm>
#include <array>

namespace cairn {
namespace {

/// A move costs each rank about one step, to rebuild its arrays and lists, and Zoltan2 takes this
/// much however small the model.
constexpr double partitioning_cost = 2000;

/// Where no partition can be even, plans then cost at most this share of the waste.
constexpr double max_patience = 64;

/// Ghosts grow as a pile closes up. Beyond this factor, the ranks' bodies have mingled.
constexpr double ghost_growth = 1.5;

}  // namespace

void Balancer::review(const Scene& scene, long long step, long long products) {
  const Communicator& ranks = scene.ranks;
  if (ranks.size() == 1) return;
  if (settings_.rebalance == Rebalance::every_step) {
    adopt(plan_repartition(scene, settings_));
    return;
  }
  if (step == 1 && settings_.partitioner == Partitioner::graph) {
    // Only now is there a graph, so this completes the first partition.
    adopt(plan_repartition(scene, settings_));
    --account_.rebalances;
    return;
  }
  if (settings_.rebalance == Rebalance::never) return;

  const Workload own = workload_of(scene);
  std::array means{own.bodies, own.constraints, own.ghosts};
  std::array most{own.bodies, own.constraints};
  ranks.sum_each(means);
  ranks.max_each(most);
  for (double& mean : means) mean /= ranks.size();
  const auto [bodies, constraints, ghosts] = means;
  if (account_.settled_ghosts < 0) account_.settled_ghosts = ghosts;
  const double mingling = std::max(0.0, ghosts - ghost_growth * account_.settled_ghosts);

  // The search and the bodies' own stages cost as much as ten products.
  const double effort = static_cast<double>(10 + products) / 50;
  account_.effort += effort;
  const double tolerance = settings_.imbalance_tolerance;
  if (most[0] <= tolerance * bodies && most[1] <= tolerance * constraints &&
      mingling <= (tolerance - 1) * (bodies + constraints)) {
    return;
  }
  const double busiest = most[0] + most[1] + mingling;
  const double price = bodies + constraints + partitioning_cost;
  account_.waste += effort * (busiest - bodies - constraints);
  if (account_.waste < account_.patience * price) return;

  Repartition plan = plan_repartition(scene, settings_);
  const double gain = busiest - plan.max_bodies - plan.max_constraints;
  if (gain * account_.effort >= price + plan.max_arrivals) {
    adopt(std::move(plan));
  } else {
    account_.waste = 0;
    account_.patience = std::min(2 * account_.patience, max_patience);
  }
}

void Balancer::adopt(Repartition plan) {
  account_ = {.rebalances = account_.rebalances + 1, .has_plan = true};
  moves_ = std::move(plan.moves);
}

void Balancer::carry_out(Scene& scene) {
  if (!std::exchange(account_.has_plan, false)) return;
  repartition(scene, std::exchange(moves_, {}));
}

void Balancer::resume(const Account& account, std::vector<Move> moves) {
  account_ = account;
  moves_ = std::move(moves);
}

}  // namespace cairn
