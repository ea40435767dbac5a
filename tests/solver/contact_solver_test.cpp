#include "solver/contact_solver.hpp"

#include <gtest/gtest.h>

#include <Tpetra_MultiVector.hpp>

#include "solver/delassus_operator.hpp"
#include "solver/known_problem.hpp"

namespace cairn {
namespace {

SolveReport solve_from_zero(ContactSolver& solver, const KnownProblem& known) {
  std::vector<Vec3> impulses(known.free.size());
  return solver.solve(known.problem(), impulses);
}

class EachMethod : public testing::TestWithParam<SolverMethod> {
 protected:
  static void expect_solved(const KnownProblem& known) {
    ContactSolver solver({GetParam(), 1e-18, 20000}, Communicator());
    EXPECT_TRUE(solve_from_zero(solver, known).converged);
    for (std::size_t c = 0; c < known.velocities.size(); ++c) {
      EXPECT_TRUE(is_near(solver.velocities()[c], known.velocities[c], 1e-6));
    }
  }
};

TEST_P(EachMethod, FindsTheKnownVelocities) {
  for (unsigned seed = 0; seed < 3; ++seed) {
    for (const double mu : {0.0, 0.3, 0.8}) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", mu " << mu);
      expect_solved(KnownProblem(13, 80, mu, seed));
    }
  }
}

TEST_P(EachMethod, CopesWithASingularW) { expect_solved(KnownProblem(12, 20, 0, 1)); }

TEST_P(EachMethod, CopesWithRanksThatHaveNoContact) { expect_solved(KnownProblem(1, 9, 0.3, 1)); }

TEST_P(EachMethod, TakesTheSameIterationsInAnyUnitOfMass) {
  ContactSolver solver({GetParam()}, Communicator());
  const int iterations = solve_from_zero(solver, KnownProblem(13, 60, 0.3, 1)).iterations;
  for (const double compliance : {1e-9, 1e9}) {
    EXPECT_EQ(solve_from_zero(solver, KnownProblem(13, 60, 0.3, 1, compliance)).iterations,
              iterations);
  }
}

TEST_P(EachMethod, ReportsASolveThatRanOutOfIterations) {
  ContactSolver solver({GetParam(), 1e-20, 1}, Communicator());
  const SolveReport report = solve_from_zero(solver, KnownProblem(13, 60, 0.3, 1));
  EXPECT_FALSE(report.converged);
  EXPECT_GT(report.merit, 1e-20);
  EXPECT_EQ(report.fell_back, GetParam() == SolverMethod::pqn);
}

TEST_P(EachMethod, ImprovesAStartThatAlreadyPassesUnlessItIsExact) {
  const KnownProblem known(13, 60, 0.3, 1);
  ContactSolver solver({GetParam()}, Communicator());
  std::vector<Vec3> impulses = known.impulses;
  EXPECT_EQ(solver.solve(known.problem(), impulses).iterations, 0);
  for (Vec3& impulse : impulses) impulse = (1 + 1e-6) * impulse;
  const SolveReport report = solver.solve(known.problem(), impulses);
  EXPECT_GT(report.iterations, 0);
  EXPECT_LT(report.merit, 1e-12);  // the start's is about (1e-6)²
}

INSTANTIATE_TEST_SUITE_P(Solver, EachMethod,
                         testing::Values(SolverMethod::pqn, SolverMethod::gauss_seidel));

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

TEST(DelassusOperator, AppliesWToTpetraVectors) {
  const KnownProblem known(7, 30, 0.3, 1);
  const DelassusOperator w(known.delassus);
  EXPECT_EQ(w.getDomainMap()->getGlobalNumElements(), 21U);
  std::vector<Vec3> result = known.free;
  w.apply(*as_vectors(w.getDomainMap(), flat_view(known.impulses)),
          *as_vectors(w.getRangeMap(), flat(result)), Teuchos::NO_TRANS, 2, 2);
  for (std::size_t c = 0; c < result.size(); ++c) {
    EXPECT_TRUE(is_near(result[c], 2 * known.velocities[c], 1e-13));  // 2 (W R + B)
  }
}

}  // namespace
}  // namespace cairn
