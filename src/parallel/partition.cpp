#include "parallel/partition.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include "parallel/exchange.hpp"
#include "parallel/zoltan2.hpp"

namespace cairn {
namespace {

/// The standard deviation of all ranks' points along each axis. A box around them would follow
/// one stray point.
Vec3 spread_of(std::span<const WeightedPoint> points, double total, const Communicator& ranks) {
  Vec3 mean;
  for (const WeightedPoint& point : points) mean += point.position / total;
  ranks.sum_each(mean.components);
  Vec3 spread;
  for (const WeightedPoint& point : points) {
    for (int k = 0; k < 3; ++k) spread[k] += std::pow(point.position[k] - mean[k], 2) / total;
  }
  ranks.sum_each(spread.components);
  for (double& length : spread.components) length = std::sqrt(length);
  return spread;
}

/// The slices along each axis that make `parts` boxes with the least area between them.
std::array<int, 3> slices_for(const Vec3& spread, int parts) {
  std::array best{parts, 1, 1};
  const auto area = [&](const std::array<int, 3>& slices) {
    double sum = 0;
    for (int k = 0; k < 3; ++k) sum += (slices[k] - 1) * spread[(k + 1) % 3] * spread[(k + 2) % 3];
    return sum;
  };
  for (int second = 1; second <= parts; ++second) {
    for (int third = 1; third <= second && second * second * third <= parts; ++third) {
      const std::array slices{parts / (second * third), second, third};
      if (parts % (second * third) == 0 && area(slices) < area(best)) best = slices;
    }
  }
  return best;
}

/// MultiJagged cuts the axes in turn, so the longest goes first. Collective.
void set_coordinates(std::span<const WeightedPoint> points, long long total,
                     const Communicator& ranks, PointArrays& arrays) {
  Vec3 spread = spread_of(points, static_cast<double>(total), ranks);
  // Axes that are nearly as long keep their order, as to swap them would move most points.
  const Vec3 favoured{1.2 * spread[0], 1.1 * spread[1], spread[2]};
  std::array axes{0, 1, 2};
  std::ranges::stable_sort(axes, [&](int a, int b) { return favoured[a] > favoured[b]; });
  for (int k = 0; k < 3; ++k) {
    for (const WeightedPoint& point : points) {
      arrays.coordinates[k].push_back(point.position[axes[k]]);
    }
  }
  arrays.slices = slices_for({spread[axes[0]], spread[axes[1]], spread[axes[2]]}, ranks.size());
}

void set_links(std::size_t points, std::span<const PointLink> links, PointArrays& arrays) {
  arrays.link_starts.assign(points + 1, 0);
  for (const PointLink& link : links) ++arrays.link_starts[link.from + 1];
  std::partial_sum(arrays.link_starts.begin(), arrays.link_starts.end(),
                   arrays.link_starts.begin());
  std::vector<std::size_t> next = arrays.link_starts;
  arrays.linked.resize(links.size());
  for (const PointLink& link : links) arrays.linked[next[link.from]++] = link.to;
}

/// The cost of the points of a part that have one home.
struct Tie {
  int part = 0;
  int preferred_rank = 0;
  double cost = 0;
};

/// The strongest few of every rank, the strongest first. Collective.
std::vector<Tie> strongest_ties(std::span<const WeightedPoint> points, std::span<const int> parts,
                                const Communicator& ranks) {
  using Costs = std::map<std::pair<int, int>, double>;
  const auto in_order = [](const Costs& costs) {
    std::vector<Tie> ties;
    for (const auto& [key, cost] : costs) ties.push_back({key.first, key.second, cost});
    std::ranges::stable_sort(ties, std::greater(), &Tie::cost);
    return ties;
  };
  Costs costs;
  for (std::size_t i = 0; i < points.size(); ++i)
    costs[{parts[i], points[i].preferred_rank}] += points[i].cost;
  std::array<Tie, 8> own{};
  const std::vector<Tie> ties = in_order(costs);
  std::copy_n(ties.begin(), std::min(ties.size(), own.size()), own.begin());

  costs.clear();
  for (const auto& of_rank : ranks.all_gather(own)) {
    for (const Tie& tie : of_rank) costs[{tie.part, tie.preferred_rank}] += tie.cost;
  }
  return in_order(costs);
}

/// Turns parts into ranks. Zoltan2's own mapping knows only the ranks that hold the points now, and
/// not their homes. Collective.
void send_parts_home(std::span<const WeightedPoint> points, const Communicator& ranks,
                     std::vector<int>& parts) {
  std::vector<int> rank_of_part(ranks.size(), -1);
  std::vector<char> is_taken(ranks.size());
  for (const Tie& tie : strongest_ties(points, parts, ranks)) {
    if (rank_of_part[tie.part] >= 0 || is_taken[tie.preferred_rank] != 0) continue;
    rank_of_part[tie.part] = tie.preferred_rank;
    is_taken[tie.preferred_rank] = 1;
  }
  auto spare = is_taken.begin();
  for (int& rank : rank_of_part) {
    if (rank >= 0) continue;
    spare = std::find(spare, is_taken.end(), 0);
    rank = static_cast<int>(spare++ - is_taken.begin());
  }
  for (int& part : parts) part = rank_of_part[part];
}

std::vector<int> cut(std::span<const WeightedPoint> points, Partitioner method, bool stay_near,
                     const Communicator& ranks, std::span<const PointLink> links) {
  std::vector<int> parts(points.size());
  if (ranks.size() == 1) return parts;
  const auto [first, total] = number_in_turn(ranks, std::ssize(points));
  if (total <= ranks.size()) {
    std::iota(parts.begin(), parts.end(), static_cast<int>(first));
  } else {
    PointArrays arrays;
    for (const WeightedPoint& point : points) {
      arrays.ids.push_back(point.id);
      arrays.costs.push_back(point.cost);
    }
    set_coordinates(points, total, ranks, arrays);
    set_links(points.size(), links, arrays);
    parts = zoltan2_partition(std::move(arrays), method, stay_near, ranks.handle());
  }
  send_parts_home(points, ranks, parts);
  return parts;
}

/// The graph method stays near the ranks that hold the points, so they visit their homes for it.
std::vector<int> cut_graph_at_homes(std::span<const WeightedPoint> points,
                                    std::span<const PointLink> links, const Communicator& ranks) {
  struct Visitor {
    WeightedPoint point;
    int rank;
    int index;
  };
  std::vector<Visitor> visitors;
  visitors.reserve(points.size());
  for (int i = 0; i < std::ssize(points); ++i) visitors.push_back({points[i], ranks.rank(), i});
  visitors = migrate_by(ranks, visitors, [](const Visitor& v) { return v.point.preferred_rank; });
  std::ranges::sort(visitors, {}, [](const Visitor& v) { return v.point.id; });
  std::vector<WeightedPoint> at_home(visitors.size());
  std::ranges::transform(visitors, at_home.begin(), &Visitor::point);

  std::vector<std::array<long long, 2>> ends;
  std::vector<int> homes;
  for (const PointLink& link : links) {
    ends.push_back({points[link.from].id, link.to});
    homes.push_back(points[link.from].preferred_rank);
  }
  std::vector<PointLink> home_links;
  for (const auto [from, to] : migrate<std::array<long long, 2>>(ranks, ends, homes)) {
    const auto found = std::ranges::lower_bound(at_home, from, {}, &WeightedPoint::id);
    home_links.push_back({static_cast<int>(found - at_home.begin()), to});
  }

  std::vector<int> parts = cut(at_home, Partitioner::graph, true, ranks, home_links);
  for (std::size_t i = 0; i < parts.size(); ++i) visitors[i].point.preferred_rank = parts[i];
  parts.resize(points.size());
  for (const Visitor& back : migrate_by(ranks, visitors, [](const Visitor& v) { return v.rank; })) {
    parts[back.index] = back.point.preferred_rank;
  }
  return parts;
}

}  // namespace

std::vector<int> partition(std::span<const WeightedPoint> points, Partitioner method,
                           const Communicator& ranks, std::span<const PointLink> links) {
  return cut(points, method, false, ranks, links);
}

std::vector<int> partition_near_homes(std::span<const WeightedPoint> points, Partitioner method,
                                      const Communicator& ranks, std::span<const PointLink> links) {
  if (method == Partitioner::graph) return cut_graph_at_homes(points, links, ranks);
  // Cuts of the same points go along the same axes in the same order, whatever the costs.
  return cut(points, method, true, ranks, links);
}

double imbalance(double load, const Communicator& ranks) {
  const double mean = ranks.sum(load) / ranks.size();
  const double largest = ranks.max(load);
  return mean > 0 ? largest / mean : 1;
}

}  // namespace cairn
