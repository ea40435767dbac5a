#include <gtest/gtest.h>

#include "core/gather.hpp"
#include "linear/gmres.hpp"
#include "solver/known_problem.hpp"
#include "solver/linear/block_lu.hpp"
#include "solver/linear/jacobi.hpp"
#include "solver/merit.hpp"
#include "solver/probing.hpp"

namespace cairn::this_file {
namespace {

TEST(Merit, IsTheShareOfTheFreeEnergyThatBreaksTheLawWhateverIsOpen) {
  KnownProblem known(6, 30, 0, 1);
  // Half the contacts close head-on, and the rest part fast. Without impulses, C = B where closing.
  for (std::size_t c = 0; c < known.free.size(); ++c) known.free[c] = {0, 0, c % 2 == 0 ? -1 : 1e3};
  const ContactProblem problem = known.problem();
  Merit merit;
  merit.reset(problem);
  EXPECT_NEAR(merit(std::vector<Vec3>(known.free.size()), known.free), 1, 1e-12);
}

TEST(Gmres, SolvesASystemWhoseSizeChanges) {
  const Communicator ranks;
  Gmres gmres(ranks, 40);
  for (const int size : {3, 100, 7}) {
    // A diagonal matrix with three distinct entries takes three iterations.
    const auto product = [](std::span<const double> x, std::span<double> y) {
      for (std::size_t i = 0; i < x.size(); ++i) y[i] = static_cast<double>(1 + i % 3) * x[i];
    };
    std::vector<double> x(size);
    EXPECT_EQ(gmres.solve(product, std::vector<double>(size, 6), 1e-12, 40, x).iterations, 3);
    for (int i = 0; i < size; ++i) EXPECT_NEAR(x[i], 6.0 / (1 + i % 3), 1e-11);
  }
}

TEST(Gmres, RestartsUntilTheResidualOrTheIterationsAreReached) {
  const Communicator ranks;
  Gmres gmres(ranks, 4);
  const auto product = [](std::span<const double> x, std::span<double> y) {
    for (std::size_t i = 0; i < x.size(); ++i) y[i] = static_cast<double>(1 + i) * x[i];
  };
  const std::vector<double> b(12, 1);
  std::vector<double> x(b.size());
  const Gmres::Result cut = gmres.solve(product, b, 1e-12, 10, x);
  EXPECT_EQ(cut.iterations, 10);
  EXPECT_EQ(cut.products, 12);  // it restarts after 4 and after 8

  EXPECT_LE(gmres.solve(product, b, 1e-12, 1000, x).reduction, 1e-12);
  for (int i = 0; i < std::ssize(x); ++i) EXPECT_NEAR(x[i], 1.0 / (1 + i), 1e-11);
}

TEST(Jacobi, InvertsBlocksAndPassesOverASingularOne) {
  const Mat3 unsymmetric{{0, 2, 1}, {1, 0, 3}, {4, 1, 0}};
  const Vec3 x{1, -2, 3};
  Jacobi jacobi;
  jacobi.compute(std::vector{unsymmetric, outer(x, x)});
  const auto found = jacobi.apply(std::vector{unsymmetric * x, x});
  EXPECT_TRUE(is_near(found[0], x, 1e-14));
  EXPECT_TRUE(is_near(found[1], x, 1e-14));
}

/// W couples each contact to the next in a ring, and to one across it, so its factors fill in.
BlockMatrix random_ring(int size, Random& random) {
  Cliques links;
  for (int c = 0; c < size; ++c)
    links.insert(links.end(), {{c, (c + 1) % size}, {c, 7 * c % size}});
  BlockMatrix matrix = BlockMatrix::coupling(size, links, 10000).value();
  for (Mat3& block : matrix.blocks) block = {random.vector(), random.vector(), random.vector()};
  return matrix;
}

TEST(BlockLu, InvertsAnUnsymmetricMatrixAgainAndAgain) {
  Random random(1);
  constexpr int size = 60;
  const BlockMatrix matrix = random_ring(size, random);
  BlockLu factors;
  ASSERT_TRUE(factors.analyse(matrix));
  for (int round = 0; round < 2; ++round) {
    std::vector<Mat3> left;
    std::vector<Mat3> added;
    std::vector<Vec3> right;
    std::vector<Vec3> x;
    std::vector<Vec3> scaled;
    for (int c = 0; c < size; ++c) {
      left.emplace_back(random.vector(), random.vector(), random.vector());
      added.push_back({{0, 9, 0}, {0, 0, 9}, {9, 0, 0}});  // its pivots are off the diagonal
      right.push_back(random.vector());
      x.push_back(random.vector());
      scaled.push_back(Mat3::diagonal(right[c]) * x[c]);
    }
    std::vector<Vec3> b(size);
    for (int c = 0; c < size; ++c) b[c] = left[c] * matrix.row_times(c, scaled) + added[c] * x[c];
    factors.factorise({left, right, added});
    const auto found = factors.solve(b);
    for (int c = 0; c < size; ++c) EXPECT_TRUE(is_near(found[c], x[c], 1e-12));
  }
}

TEST(BlockMatrix, IsNotBuiltBeyondItsLimit) {
  const Cliques cliques{{0, 1, 2}, {2, 3}};
  EXPECT_EQ(BlockMatrix::coupling(5, cliques, 13).value().blocks.size(), 13U);  // 9 + 3 + 1
  EXPECT_FALSE(BlockMatrix::coupling(5, cliques, 12));
}

TEST(Probing, GathersAProblemThatHasTheSameSolution) {
  const KnownProblem known(7, 30, 0.3, 1);
  const std::vector<Carriers> one_body(known.free.size(), {0, -1});
  const StoredProblem stored = store_by_probing(known.problem(), one_body, known.impulses);
  const auto velocities = gather<Vec3>(known.velocities, Communicator());
  ASSERT_EQ(stored.delassus.rows(), Communicator().rank() == 0 ? 7 : 0);
  for (int c = 0; c < stored.delassus.rows(); ++c) {
    EXPECT_TRUE(is_near(stored.delassus.row_times(c, stored.guess) + stored.free_velocity[c],
                        velocities[c], 1e-13));
  }
}

}  // namespace
}  // namespace cairn::this_file
