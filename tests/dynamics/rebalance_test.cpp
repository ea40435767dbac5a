#include <gtest/gtest.h>

#include <numbers>
#include <set>
#include <utility>

#include "sliding_scene.hpp"

namespace cairn::this_file {
namespace {

std::set<long long> own_ids(const Simulation& simulation) {
  std::set<long long> ids;
  for (const BodyState& body : simulation.bodies()) ids.insert(body.id);
  return ids;
}

/// Whether each id below `count` is on one rank, and no other is on any.
bool each_is_held_once(const std::set<long long>& own, std::size_t count) {
  std::vector<double> holders(count);
  for (const long long id : own) ++holders.at(id);
  Communicator().sum_each(holders);
  return holders == std::vector<double>(count, 1);
}

class RebalanceEveryStep : public testing::TestWithParam<Partitioner> {};

TEST_P(RebalanceEveryStep, FollowsOneRankAndLosesOrDoublesNothing) {
  const Communicator ranks;
  const Communicator alone(MPI_COMM_SELF);
  Model model = sliding_lanes();
  model.solver.tolerance = 1e-14;  // so that what differs is not the solver's error
  model.parallel = {.partitioner = GetParam(), .rebalance = Rebalance::every_step};
  Simulation serial(model, alone);
  Simulation parallel(model);

  long long arrivals = 0;
  std::set<long long> held = own_ids(parallel);
  while (serial.steps() < serial.total_steps()) {
    const StepReport expected = serial.step();
    ASSERT_EQ(parallel.step().contacts, expected.contacts) << "step " << serial.steps();
    const std::set<long long> before = std::exchange(held, own_ids(parallel));
    ASSERT_TRUE(each_is_held_once(held, serial.bodies().size())) << "step " << serial.steps();
    for (const long long id : held) arrivals += before.contains(id) ? 0 : 1;
  }

  expect_near_motion(all_bodies(parallel), all_bodies(serial, alone), 1e-4);
  EXPECT_NEAR(parallel.energies().strain, serial.energies().strain,
              1e-4 * serial.energies().strain);
  EXPECT_EQ(parallel.statistics().unconverged_steps, 0);
  if (ranks.size() == 1) return;
  EXPECT_EQ(parallel.statistics().rebalances, serial.steps());
  EXPECT_GE(ranks.count(arrivals), 5);
}

INSTANTIATE_TEST_SUITE_P(, RebalanceEveryStep,
                         testing::Values(Partitioner::multi_jagged, Partitioner::rcb,
                                         Partitioner::graph));

/// Columns of three balls that do not touch each other stand on the floor. As many balls again are
/// far off along x and above them, in free flight with no contacts.
Model resting_and_flying() {
  Model model = empty_world();
  model.groups = {plane("floor"), ball("resting", {0, 0, 0.05}), ball("flying", {5, 0, 1})};
  model.groups[1].array = {{18, 4, 3}, {0.2, 0.2, 0.1}};
  model.groups[2].array = {{18, 4, 3}, {0.2, 0.2, 0.2}};
  return model;
}

TEST(Rebalance, SharesOutTheContactsOfOneRanksBodiesUnlessItIsOff) {
  const int ranks = Communicator().size();
  Model model = resting_and_flying();
  Simulation balanced(model);
  balanced.run_until(200 * model.time.step);
  const RunStatistics after = balanced.statistics();
  EXPECT_LT(after.body_imbalance, 1.05);
  EXPECT_LT(after.constraint_imbalance, 1.05);
  EXPECT_EQ(after.rebalances, ranks > 1 ? 1 : 0);
  // The floor carries 216 balls of density 1000 and radius 0.05, wherever their contacts are.
  const double weight = 216 * 1000 * 4 * std::numbers::pi / 3 * std::pow(0.05, 3) * scene_gravity;
  EXPECT_NEAR(balanced.groups()[1].force[2], weight, 1e-6 * weight);

  Model tolerant = model;
  tolerant.parallel.imbalance_tolerance = 3;
  model.parallel.rebalance = Rebalance::never;
  for (const Model& off : {model, tolerant}) {
    Simulation fixed(off);
    fixed.run_until(200 * model.time.step);
    EXPECT_EQ(fixed.statistics().rebalances, 0);
    // The first rank has min(1, 2 / ranks) of the resting balls.
    EXPECT_NEAR(fixed.statistics().constraint_imbalance, std::min(ranks, 2), 0.05);
  }
}

TEST(Rebalance, ContactsTakeTheirImpulsesAlong) {
  Model model = resting_and_flying();
  model.solver.tolerance = 1e-20;
  Simulation simulation(model);
  simulation.run_until(10 * model.time.step);
  // From no impulses the solve needs many iterations, and from the last ones none.
  while (simulation.steps() < 200) ASSERT_LE(simulation.step().iterations, 1) << simulation.steps();
  EXPECT_EQ(simulation.statistics().rebalances, Communicator().size() > 1 ? 1 : 0);
}

TEST(Rebalance, DoesNotMoveWhatCannotBeMadeEven) {
  Model model = three_cubes();
  model.groups[1].array.count[2] = 1;
  Simulation simulation(model);
  simulation.run_until(1000 * model.time.step);
  EXPECT_EQ(simulation.statistics().rebalances, 0);
}

TEST(Rebalance, SortsOutRanksWhoseBodiesHaveMingled) {
  // Two sparse clouds pass into each other. The counts stay even, and nothing touches.
  Model model = empty_world();
  model.gravity = {};
  model.time.step = 2.5e-4;  // enough steps for a move to repay itself
  model.groups = {ball("left", {-1.85, 0, 0}), ball("right", {0.05, 0, 0.105})};
  for (Group& group : model.groups) group.array = {{18, 6, 2}, {0.105, 0.105, 0.21}};
  model.groups[0].velocity = {4, 0, 0};
  const auto ghosts_with = [&](Rebalance rebalance) {
    model.parallel.rebalance = rebalance;
    Simulation simulation(model);
    simulation.run_until(0.475);  // when the clouds are in the same place
    double ghosts = 0;
    for (const RankStatistics& rank : simulation.statistics().ranks) ghosts += rank.ghosts;
    return ghosts;
  };
  EXPECT_LE(ghosts_with(Rebalance::when_it_pays), ghosts_with(Rebalance::never) / 2);
}

TEST(Partition, WeighsBodiesByTheirKind) {
  if (Communicator().size() == 1) GTEST_SKIP() << "one rank has all the bodies";
  const auto counts_with = [](const Group& heavy) {
    Model model = empty_world();
    model.groups = {heavy, ball("balls", {10, 0, 0})};
    model.groups[0].array = {{48, 1, 1}, {0.2, 0, 0}};
    model.groups[1].array = {{120, 5, 1}, {0.2, 0.2, 0}};
    const RunStatistics statistics = Simulation(model).statistics();
    EXPECT_LT(statistics.body_imbalance, 1.1);
    return std::ranges::minmax(statistics.ranks, {}, &RankStatistics::bodies);
  };
  Group cubes = cube("cubes", {});
  const auto corotated = counts_with(cubes);
  EXPECT_GT(corotated.max.bodies, 10 * corotated.min.bodies);
  // Total Lagrangian cubes weigh more again, so fewer of them fill a rank.
  cubes.formulation = Formulation::total_lagrangian;
  EXPECT_LT(counts_with(cubes).min.bodies, corotated.min.bodies);
}

TEST(Traffic, GoesToNeighboursOnlyThoughTheFloorTouchesEverything) {
  const Communicator ranks;
  Model model = empty_world();
  model.groups = {plane("floor"), ball("row", {0, 0, 0.05})};
  model.groups[1].array = {{60, 1, 1}, {0.1, 0, 0}};
  Simulation simulation(model);
  simulation.run_until(5 * model.time.step);

  long long neighbours = 0;
  for (const RankStatistics& rank : simulation.statistics().ranks) {
    neighbours += rank.neighbours;
    EXPECT_NEAR(rank.contacts, 119.0 / ranks.size(), 2);
    EXPECT_EQ(rank.messages > 0, ranks.size() > 1);
    // No message holds more than one ball's offer or its twelve numbers.
    EXPECT_LE(rank.bytes, 96 * rank.messages);
  }
  EXPECT_EQ(neighbours, 2 * (ranks.size() - 1));
}

}  // namespace
}  // namespace cairn::this_file
