#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "linear/coupled_multigrid.hpp"
#include "parallel/exchange.hpp"
#include "support/vectors.hpp"

namespace cairn::this_file {
namespace {

constexpr int link_count = 150;

/// Nodes on a helix, each joined to the next by an unequal spring in every direction. The first may
/// be held. A rank has a run of the springs, and owns the node at the end of each.
struct Chain {
  explicit Chain(bool is_held, double mass = 0) {
    const EvenShare share(link_count, ranks);
    const bool has_first = share.first == 0;
    ids.resize(share.end - share.first + (has_first ? 1 : 0));
    std::iota(ids.begin(), ids.end(), has_first ? 0 : share.first + 1);
    nodes = {std::ssize(ids), ranks};
    if (!has_first) ids.push_back(share.first);
    held.resize(3 * ids.size());
    if (is_held && has_first) held[0] = held[1] = held[2] = 1;

    const auto has = [&](long long link) { return link >= share.first && link < share.end; };
    for (const long long id : ids) {
      places.emplace_back(std::cos(id), std::sin(id), 0.1 * static_cast<double>(id));
      const double own = (has(id - 1) ? stiffness(id - 1) : 0) + (has(id) ? stiffness(id) : 0) +
                         (nodes.owns(id) ? mass : 0);
      for (int axis = 0; axis < 3; ++axis) add_row(id, axis, own);
    }
  }

  void add_row(long long id, int axis, double diagonal) {
    for (int other = 0; other < std::ssize(ids); ++other) {
      if (std::abs(ids[other] - id) > 1) continue;
      const double entry = ids[other] == id ? diagonal : -stiffness(std::min(id, ids[other]));
      for (int k = 0; k < 3; ++k) {
        columns.push_back(3 * other + k);
        values.push_back(k == axis ? entry : 0);
      }
    }
    starts.push_back(columns.size());
  }

  static double stiffness(long long link) { return 1.0 + static_cast<double>(link % 3); }

  /// How far the node moves for a unit force at the free end.
  static double softness_to(long long node) {
    double sum = 0;
    for (long long link = 0; link < node; ++link) sum += 1 / stiffness(link);
    return sum;
  }

  [[nodiscard]] bool assign_to(MultigridSolver& solver) const {
    return solver.assign({starts, columns, values}, places);
  }

  [[nodiscard]] std::vector<Vec3> at_the_end(const Vec3& force) const {
    std::vector<Vec3> forces(ids.size());
    if (nodes.owns(link_count)) forces[link_count - nodes.first()] = force;
    return forces;
  }

  Communicator ranks;
  RankRuns nodes;
  std::vector<long long> ids;
  std::vector<char> held;
  std::vector<Vec3> places;
  std::vector<std::size_t> starts{0};
  std::vector<int> columns;
  std::vector<double> values;
};

TEST(MultigridSolver, StretchesSpringsInSeriesAsTheirSoftnessesAddUp) {
  const Chain chain(true);
  MultigridSolver solver(chain.ids, chain.nodes, chain.held, 1e-10, "chain", chain.ranks);
  ASSERT_TRUE(chain.assign_to(solver));
  EXPECT_GT(solver.levels().size(), 1);
  const Vec3 force{1, -2, 3};
  std::vector<Vec3> moves(chain.ids.size());
  solver.solve(chain.at_the_end(force), moves);
  for (std::size_t i = 0; i < moves.size(); ++i)
    EXPECT_TRUE(is_near(moves[i], Chain::softness_to(chain.ids[i]) * force, 1e-6)) << chain.ids[i];
}

/// Its rigid motion is ten thousand times its stretching, and the accuracy is a thousandth.
TEST(MultigridSolver, FindsTheStretchingOfALightFreeChainBesideItsRigidMotion) {
  const double mass = 1e-8;
  const Chain chain(false, mass);
  MultigridSolver solver(chain.ids, chain.nodes, {}, 1e-3, "chain", chain.ranks);
  ASSERT_TRUE(chain.assign_to(solver));
  std::vector<Vec3> moves(chain.ids.size());
  solver.solve(chain.at_the_end({0, 0, 1}), moves);
  // Each spring pulls the masses before it.
  double expected = 0;
  for (int link = 0; link < link_count; ++link)
    expected += (link + 1.0) / (link_count + 1) / Chain::stiffness(link);
  double stretch = 0;
  for (int i = 0; i < chain.nodes.own(); ++i)
    stretch += chain.ids[i] == link_count ? moves[i][2] : (chain.ids[i] == 0 ? -moves[i][2] : 0);
  EXPECT_NEAR(chain.ranks.sum(stretch), expected, 0.01 * expected);
}

TEST(MultigridSolver, RefusesANegativeMassAndNamesItsBodyWhenASolveFails) {
  const Chain unstable(false, -0.01);
  MultigridSolver solver(unstable.ids, unstable.nodes, {}, 1e-6, "Bodies/chain", unstable.ranks);
  EXPECT_FALSE(unstable.assign_to(solver));

  const Chain chain(false, 1);
  ASSERT_TRUE(chain.assign_to(solver));
  std::vector<Vec3> moves(chain.ids.size());
  EXPECT_THAT(
      [&] {
        solver.solve(chain.at_the_end({NAN, 0, 0}), moves);
      },
      testing::ThrowsMessage<RunError>(testing::HasSubstr("Bodies/chain: multigrid met a number")));
}

/// A spring from the chain's end to a further unknown, which a second spring holds.
TEST(CoupledMultigrid, ConvergesToTheSolutionOfEachCouplingInTurn) {
  const Chain chain(true);
  MultigridSolver solver(chain.ids, chain.nodes, chain.held, 1e-10, "chain", chain.ranks);
  ASSERT_TRUE(chain.assign_to(solver));
  const bool is_first = chain.ranks.rank() == 0;
  StackedRuns blocks;
  blocks.add(chain.nodes);
  blocks.add({is_first ? 1 : 0, chain.ranks});
  const auto coupling = [&](double k) {
    if (!is_first) return BlockMatrix();
    return BlockMatrix{
        {0, 2, 4},
        {0, 1, 0, 1},
        {Mat3::diagonal(k), Mat3::diagonal(-k), Mat3::diagonal(-k), Mat3::diagonal(k + 0.01)}};
  };
  std::vector<long long> ids;
  if (is_first) ids = {blocks.id_of(0, link_count), blocks.id_of(1, 0)};
  const BlockOverlap overlap(ids, blocks.whole().own(), chain.ranks);
  CoupledMultigrid multigrid(std::array{&solver}, blocks, coupling(1e-3), ids, chain.ranks);

  for (const double k : {2.0, 0.02}) {
    const BlockMatrix added = coupling(k);
    multigrid.replace(added);
    std::vector<Vec3> moves(blocks.whole().own());
    std::vector<Vec3> ends(ids.size());
    for (int cycle = 0; cycle < 60; ++cycle) {
      std::vector<Vec3> pulls;
      if (is_first) pulls = {-added.row_times(0, ends), Vec3{1, 0, 0} - added.row_times(1, ends)};
      std::vector<Vec3> residual(moves.size());
      overlap.collect(pulls, residual);
      std::vector<Vec3> changes(moves.size());
      solver.multiply(std::span(moves).first(chain.nodes.own()), changes);
      for (int i = 0; i < chain.nodes.own(); ++i) residual[i] -= changes[i];
      multigrid.apply(residual, changes);
      for (std::size_t i = 0; i < moves.size(); ++i) moves[i] += changes[i];
      overlap.spread(moves, ends);
    }
    const double expected = 1 / (0.01 + 1 / (1 / k + Chain::softness_to(link_count)));
    EXPECT_NEAR(chain.ranks.sum(is_first ? ends[1][0] : 0), expected, 1e-4 * expected) << k;
  }
}

}  // namespace
}  // namespace cairn::this_file
