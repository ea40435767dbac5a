#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "core/lattice.hpp"
#include "parallel/halo.hpp"
#include "parallel/partition.hpp"

namespace cairn {
namespace {

std::vector<WeightedPoint> partitioned(const Lattice& lattice, Partitioner partitioner) {
  const Communicator ranks;
  std::vector<WeightedPoint> points;
  for (long long id = ranks.rank(); id < lattice.size(); id += ranks.size()) {
    // The lowest layer costs five times as much.
    points.push_back({id, lattice.offset(id), lattice.cell(id)[2] == 0 ? 5.0 : 1.0});
  }
  return migrate<WeightedPoint>(ranks, points, partition(points, {partitioner, 1.05}, ranks));
}

TEST(Partition, BalancesCostAndLosesNoPoint) {
  const Communicator ranks;
  for (const Partitioner partitioner : {Partitioner::multi_jagged, Partitioner::rcb}) {
    double cost = 0;
    double ids = 0;
    for (const WeightedPoint& point : partitioned({{7, 7, 7}, {1, 1, 1}}, partitioner)) {
      cost += point.cost;
      ids += static_cast<double>(point.id);
    }
    EXPECT_LT(imbalance(cost, ranks), 1.05);
    EXPECT_EQ(ranks.sum(ids), 343 * 342 / 2);
  }
}

TEST(Partition, CopesWithFewPointsOnALine) {
  for (const Partitioner partitioner : {Partitioner::multi_jagged, Partitioner::rcb}) {
    for (int count = 1; count <= 5; ++count) {
      const auto points = partitioned({{1, 1, count}, {1, 1, 1}}, partitioner);
      EXPECT_EQ(Communicator().sum(static_cast<double>(points.size())), count);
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
  halo.copy_to_ghosts(values);
  for (int rank = 0; rank < ranks.size(); ++rank) EXPECT_EQ(values[rank], 10 + rank);

  std::vector<char> only_first(ranks.size());
  only_first[0] = 1;
  std::ranges::fill(values, 1);
  halo.restricted_to(only_first).add_to_owners(values);
  EXPECT_EQ(values[ranks.rank()], ranks.rank() == 0 ? ranks.size() : 1);
}

}  // namespace
}  // namespace cairn
