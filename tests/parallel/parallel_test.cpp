#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "core/lattice.hpp"
#include "core/traffic.hpp"
#include "parallel/halo.hpp"
#include "parallel/partition.hpp"

namespace cairn::this_file {
namespace {

constexpr std::array partitioners{Partitioner::multi_jagged, Partitioner::rcb, Partitioner::graph};

/// This rank's points of a lattice, which the first `holders` ranks take in turn. The lowest layer
/// costs five times as much.
std::vector<WeightedPoint> points_of(const Lattice& lattice, int holders) {
  const int rank = Communicator().rank();
  std::vector<WeightedPoint> points;
  for (long long id = rank; id < lattice.size() && rank < holders; id += holders) {
    points.push_back({id, lattice.offset(id), lattice.cell(id)[2] == 0 ? 5.0 : 1.0, rank});
  }
  return points;
}

/// From each point to the next along each axis.
std::vector<PointLink> links_of(const Lattice& lattice, const std::vector<WeightedPoint>& points) {
  const std::array strides{1, lattice.count[0], lattice.count[0] * lattice.count[1]};
  std::vector<PointLink> links;
  for (int p = 0; p < std::ssize(points); ++p) {
    for (int k = 0; k < 3; ++k) {
      if (lattice.cell(points[p].id)[k] + 1 == lattice.count[k]) continue;
      links.push_back({p, points[p].id + strides[k]});
    }
  }
  return links;
}

std::vector<WeightedPoint> partitioned(const Lattice& lattice, Partitioner method, int holders) {
  const Communicator ranks;
  std::vector<WeightedPoint> points = points_of(lattice, holders);
  points = migrate<WeightedPoint>(ranks, points,
                                  partition(points, method, ranks, links_of(lattice, points)));
  for (WeightedPoint& point : points) point.preferred_rank = ranks.rank();
  return points;
}

double cost_of(const std::vector<WeightedPoint>& points) {
  double cost = 0;
  for (const WeightedPoint& point : points) cost += point.cost;
  return cost;
}

TEST(Partition, BalancesCostAndLosesNoPointAlsoIfOneRankHadThemAll) {
  const Communicator ranks;
  for (const Partitioner method : partitioners) {
    SCOPED_TRACE(static_cast<int>(method));
    for (const int holders : {1, ranks.size()}) {
      const auto points = partitioned({{7, 7, 7}, {1, 1, 1}}, method, holders);
      long long ids = 0;
      for (const WeightedPoint& point : points) ids += point.id;
      EXPECT_LT(imbalance(cost_of(points), ranks), 1.05);
      EXPECT_EQ(ranks.count(ids), 343 * 342 / 2);
    }
  }
}

TEST(Partition, CutsALongBarAcross) {
  const Communicator ranks;
  const Lattice bar{{4, 60, 4}, {1, 1, 1}};
  for (const Partitioner method : partitioners) {
    SCOPED_TRACE(static_cast<int>(method));
    const auto points = partitioned(bar, method, ranks.size());
    long long cut = 0;
    for (const PointLink& link : links_of(bar, points)) {
      cut += std::ranges::count(points, link.to, &WeightedPoint::id) == 0 ? 1 : 0;
    }
    // A cut across has 16 links, and a few more if it has a step. One along has 240.
    EXPECT_LE(ranks.count(cut), 32 * (ranks.size() - 1));
  }
}

TEST(Partition, OtherCostsMoveFewPointsFromTheirHomesAndAlwaysTheSame) {
  const Communicator ranks;
  const Lattice bar{{4, 60, 4}, {1, 1, 1}};
  for (const Partitioner method : partitioners) {
    SCOPED_TRACE(static_cast<int>(method));
    auto points = partitioned(bar, method, ranks.size());
    for (WeightedPoint& point : points) point.cost *= 1 + point.position[1] / 120;
    const auto links = links_of(bar, points);
    const std::vector<int> parts = partition_near_homes(points, method, ranks, links);

    EXPECT_EQ(parts, partition_near_homes(points, method, ranks, links));
    EXPECT_LT(imbalance(cost_of(migrate<WeightedPoint>(ranks, points, parts)), ranks), 1.05);
    // Costs that grow by half along the bar shift each cut by 5% of its length.
    EXPECT_GT(ranks.count(std::ranges::count(parts, ranks.rank())), 0.8 * bar.size());
  }
}

TEST(Partition, CopesWithFewPointsOnALineOrAtOnePlace) {
  const Communicator ranks;
  for (const Partitioner method : partitioners) {
    SCOPED_TRACE(static_cast<int>(method));
    for (int count = 1; count <= 5; ++count) {
      for (const double spacing : {0.0, 1.0}) {
        const auto points = partitioned({{1, 1, count}, {0, 0, spacing}}, method, ranks.size());
        EXPECT_EQ(ranks.count(std::ssize(points)), count);
      }
    }
  }
}

TEST(EvenShare, EachItemIsInTheShareOfItsRank) {
  const Communicator ranks;
  for (const long long count : {1, 2, 7, 100}) {
    const EvenShare share(count, ranks);
    EXPECT_EQ(number_in_turn(ranks, share.end - share.first).first, share.first);
    EXPECT_EQ(ranks.count(share.end - share.first), count);
    for (long long item = share.first; item < share.end; ++item) {
      EXPECT_EQ(EvenShare::rank_of(item, count, ranks), ranks.rank());
    }
  }
}

TEST(Halo, CopiesToGhostsAndAddsToOwners) {
  // Entry r is owned by rank r, and is a ghost on all the others.
  const Communicator ranks;
  std::vector<int> neighbours;
  std::vector<HaloLink> links;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    if (rank == ranks.rank()) continue;
    neighbours.push_back(rank);
    links.push_back({{ranks.rank()}, {rank}});
  }
  Halo<int> halo(ranks, neighbours, links);
  std::vector<int> values(ranks.size());
  values[ranks.rank()] = 10 + ranks.rank();
  const Traffic before = traffic();
  halo.start_copy(values);
  halo.copy_to_ghosts(values);
  EXPECT_EQ(traffic().messages - before.messages, ranks.size() - 1);
  EXPECT_EQ(traffic().bytes - before.bytes, (ranks.size() - 1) * sizeof(int));
  for (int rank = 0; rank < ranks.size(); ++rank) EXPECT_EQ(values[rank], 10 + rank);

  std::vector<char> only_first(ranks.size());
  only_first[0] = 1;
  std::ranges::fill(values, 1);
  halo.restricted_to(only_first).add_to_owners(values);
  EXPECT_EQ(values[ranks.rank()], ranks.rank() == 0 ? ranks.size() : 1);
}

}  // namespace
}  // namespace cairn::this_file
