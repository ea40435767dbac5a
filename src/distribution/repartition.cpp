#include "distribution/repartition.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "body/cost.hpp"
#include "distribution/migration.hpp"
#include "distribution/workload.hpp"
#include "parallel/partition.hpp"

namespace cairn {
namespace {

/// From each owned body to the others of the pairs that it leads, on any rank. Collective.
std::vector<PointLink> links_of(const Scene& scene) {
  struct Sent {
    int owner = 0;
    PointLink link{};
  };
  const auto all = scene.bodies.all();
  std::vector<Sent> origins(all.size());
  for (int b = 0; b < std::ssize(all); ++b) origins[b] = {scene.ranks.rank(), {b}};
  scene.ghosts.body_halo<Sent>().copy_to_ghosts(origins);

  std::vector<Sent> sent;
  for (const NearPair& pair : scene.search.lists().pairs()) {
    if (pair.on_obstacle() || pair.is_one_body()) continue;
    const int lead = scene.ownership.body_of(pair, all);
    sent.emplace_back(origins[lead]).link.to =
        lead == pair.first_body ? pair.pair.second : pair.pair.first;
  }
  sent = migrate_by(scene.ranks, std::move(sent), [](const Sent& one) { return one.owner; });
  std::vector<PointLink> links(sent.size());
  std::ranges::transform(sent, links.begin(), &Sent::link);
  return links;
}

/// The largest sum that a rank gets, if each cost goes to its destination. Collective.
double largest_share(std::span<const double> costs, std::span<const int> destinations,
                     const Communicator& ranks) {
  std::vector<double> sums(ranks.size());
  for (std::size_t i = 0; i < costs.size(); ++i) sums[destinations[i]] += costs[i];
  ranks.sum_each(sums);
  return std::ranges::max(sums);
}

/// `points` have their new owners as homes.
std::vector<int> hosts_for(std::vector<WeightedPoint> points, std::span<const double> work,
                           Partitioner method, const Communicator& ranks,
                           std::span<const PointLink> links) {
  // Zoltan2 wants some weight on each point. This is a three-hundredth of a contact's.
  constexpr double min_cost = 0.01;
  for (std::size_t b = 0; b < points.size(); ++b) points[b].cost = work[b] + min_cost;
  std::vector<int> hosts = partition_near_homes(points, method, ranks, links);
  for (std::size_t b = 0; b < points.size(); ++b) {
    if (work[b] == 0) hosts[b] = points[b].preferred_rank;  // it would be a ghost for nothing
  }
  return hosts;
}

void send_warm_starts(Scene& scene, std::span<const Move> moves) {
  const auto all = scene.bodies.all();
  std::vector<int> hosts(all.size());
  std::ranges::transform(moves, hosts.begin(), &Move::contact_rank);
  scene.ghosts.body_halo<int>().copy_to_ghosts(hosts);
  std::unordered_map<long long, int> leaving;
  for (std::size_t b = 0; b < all.size(); ++b) {
    if (hosts[b] != scene.ranks.rank()) leaving[all[b].identity.id] = hosts[b];
  }
  const auto host_of = [&](const auto& record) {
    const auto found = leaving.find(scene.ownership.id_of(record.pair));
    return found != leaving.end() ? found->second : scene.ranks.rank();
  };
  scene.history.assign(migrate_by(scene.ranks, scene.history.take(), host_of), scene.ranks);
  if (scene.interfaces.are_in_use()) {
    const auto [pairs, bonds] = scene.interfaces.records();
    scene.interfaces.assign(
        {migrate_by(scene.ranks, pairs, host_of), migrate_by(scene.ranks, bonds, host_of)});
  }
  scene.contacts.clear();
}

}  // namespace

Repartition plan_repartition(const Scene& scene, const ParallelSettings& settings) {
  const Communicator& ranks = scene.ranks;
  const auto owned = scene.bodies.owned();
  std::vector<WeightedPoint> points(owned.size());
  std::vector<double> costs(owned.size());
  for (std::size_t b = 0; b < owned.size(); ++b) {
    costs[b] = step_cost(*owned[b].prototype);
    points[b] = {owned[b].identity.id, scene.bodies.motions()[b].centre, costs[b], ranks.rank()};
  }
  const auto links =
      settings.partitioner == Partitioner::graph ? links_of(scene) : std::vector<PointLink>();
  const std::vector<int> owners = partition(points, settings.partitioner, ranks, links);

  Repartition plan{.moves = {}, .max_bodies = largest_share(costs, owners, ranks)};
  for (std::size_t b = 0; b < owned.size(); ++b) {
    points[b].preferred_rank = owners[b];
    costs[b] = owners[b] == ranks.rank() ? 0 : arrival_cost(*owned[b].prototype);
  }
  plan.max_arrivals = largest_share(costs, owners, ranks);

  const std::vector<double> work = led_work(scene);
  const double mean = ranks.sum(std::accumulate(work.begin(), work.end(), 0.0)) / ranks.size();
  std::vector<int> hosts = owners;
  plan.max_constraints = largest_share(work, hosts, ranks);
  if (plan.max_constraints > mean * (1 + settings.imbalance_tolerance) / 2) {
    std::vector<int> apart = hosts_for(std::move(points), work, settings.partitioner, ranks, links);
    if (const double most = largest_share(work, apart, ranks); most < plan.max_constraints) {
      plan.max_constraints = most;
      hosts = std::move(apart);
    }
  }
  for (std::size_t b = 0; b < owned.size(); ++b) plan.moves.push_back({owners[b], hosts[b]});
  return plan;
}

void repartition(Scene& scene, std::span<const Move> moves) {
  send_warm_starts(scene, moves);

  BodyRecords records = scene.bodies.records();
  std::vector<int> owners(moves.size());
  for (std::size_t b = 0; b < moves.size(); ++b) {
    owners[b] = moves[b].owner;
    records.bodies[b].identity.contact_rank = moves[b].contact_rank;
  }
  records = send_bodies(records, owners, scene.library, scene.ranks);

  // A body that leaves is likely to come back as a ghost, so its matrices stay until the next time.
  std::vector<int> used = prototypes_of(scene.bodies.all());
  scene.ranks.agree_on_failure([&] { scene.bodies.assign(records); });
  std::ranges::copy(prototypes_of(scene.bodies.all()), std::back_inserter(used));
  scene.library.keep_only(used);
  scene.search.notice_new_bodies();
}

}  // namespace cairn
