#include "solver/contact_solver.hpp"

#include <gtest/gtest.h>

#include "solver/known_problem.hpp"
#include "solver/stored_problem.hpp"
#include "support/methods.hpp"

namespace cairn::this_file {
namespace {

/// Without a packed form of W, Accelerated Sweeps would be plain SOR.
ContactProblem problem_for(const SolverSettings& settings, const KnownProblem& known) {
  known.delassus.offers_packed = settings.method == SolverMethod::accelerated_sweeps;
  return known.problem();
}

SolveReport solve_from_zero(const SolverSettings& settings, const KnownProblem& known) {
  std::vector<Vec3> impulses(known.free.size());
  return ContactSolver(settings, Communicator()).solve(problem_for(settings, known), impulses);
}

class EachMethod : public testing::TestWithParam<NamedMethod> {
 protected:
  /// Friction for the methods that can take it.
  static double rough(double mu) { return is_frictionless(GetParam().settings.method) ? 0 : mu; }

  static void expect_solved(const KnownProblem& known,
                            FrictionModel model = FrictionModel::coulomb) {
    SolverSettings settings = GetParam().settings;
    settings.tolerance = 1e-18;
    settings.maximum_iterations = 50000;
    settings.model = model;
    ContactSolver solver(settings, Communicator());
    std::vector<Vec3> impulses(known.free.size());
    EXPECT_TRUE(solver.solve(problem_for(settings, known), impulses).converged);
    for (std::size_t c = 0; c < known.velocities.size(); ++c) {
      EXPECT_TRUE(is_near(solver.velocities()[c], known.velocities[c], 1e-6));
      EXPECT_LE(tangential_norm(impulses[c]), known.friction[c] * impulses[c][2] * (1 + 1e-12));
    }
  }
};

TEST_P(EachMethod, FindsTheKnownVelocitiesInEitherModel) {
  for (unsigned seed = 0; seed < 3; ++seed) {
    for (const double mu : {0.0, 0.3, 0.8}) {
      if (rough(mu) != mu) continue;
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", mu " << mu);
      expect_solved(KnownProblem(13, 80, mu, seed));
      expect_solved(KnownProblem(13, 80, mu, seed, 1, FrictionModel::convex),
                    FrictionModel::convex);
    }
  }
}

TEST_P(EachMethod, CopesWithASingularW) {
  // A convex problem has one U however many R give it.
  expect_solved(KnownProblem(12, 20, 0, 1));
  expect_solved(KnownProblem(12, 7, 0, 2));
  expect_solved(KnownProblem(12, 20, rough(0.3), 1, 1, FrictionModel::convex),
                FrictionModel::convex);
  expect_solved(KnownProblem(12, 30, rough(0.2), 1));
}

TEST_P(EachMethod, CopesWithRanksThatHaveNoContact) {
  expect_solved(KnownProblem(1, 9, rough(0.3), 1));
}

TEST_P(EachMethod, CopesWithAWThatIsTooLargeToAssemble) {
  KnownProblem known(13, 50, rough(0.3), 4);
  known.delassus.offers_entries = false;
  expect_solved(known);
}

TEST_P(EachMethod, TakesTheSameIterationsInAnyUnitOfMass) {
  const auto iterations = [](double compliance) {
    return solve_from_zero(GetParam().settings, KnownProblem(13, 60, rough(0.3), 1, compliance))
        .iterations;
  };
  EXPECT_EQ(iterations(1e-9), iterations(1));
  EXPECT_EQ(iterations(1e9), iterations(1));
}

TEST_P(EachMethod, ReportsASolveThatRanOutOfIterations) {
  SolverSettings settings = GetParam().settings;
  settings.tolerance = 1e-20;
  settings.maximum_iterations = 1;
  const SolveReport report = solve_from_zero(settings, KnownProblem(13, 60, rough(0.3), 1));
  EXPECT_FALSE(report.converged);
  EXPECT_GT(report.merit, 1e-20);
  EXPECT_EQ(report.fell_back, settings.method == SolverMethod::pqn);
}

TEST_P(EachMethod, EndsWithAFiniteIterateWhereTheToleranceIsBelowRoundOff) {
  SolverSettings settings = GetParam().settings;
  settings.tolerance = 1e-300;
  settings.maximum_iterations = 400;
  const SolveReport report = solve_from_zero(settings, KnownProblem(4, 40, rough(0.3), 1));
  EXPECT_LT(report.merit, 1e-12);
}

TEST_P(EachMethod, ImprovesAStartThatAlreadyPassesUnlessItIsExact) {
  const KnownProblem known(13, 60, rough(0.3), 1);
  ContactSolver solver(GetParam().settings, Communicator());
  std::vector<Vec3> impulses = known.impulses;
  const ContactProblem problem = problem_for(GetParam().settings, known);
  EXPECT_EQ(solver.solve(problem, impulses).iterations, 0);
  for (Vec3& impulse : impulses) impulse = (1 + 1e-6) * impulse;
  const SolveReport report = solver.solve(problem, impulses);
  EXPECT_GT(report.iterations, 0);
  EXPECT_LT(report.merit, 1e-12);  // the start's is about (1e-6)²
}

TEST_P(EachMethod, SaysThatAProblemWithNoSolutionDidNotConverge) {
  // A particle between two walls that both close on it.
  BlockMatrix w = BlockMatrix::coupling(2, {{0, 1}}, 4).value();
  const Mat3 facing = Mat3::diagonal(Vec3{1, -1, -1});
  w.blocks = {Mat3::identity(), facing, facing, Mat3::identity()};
  const StoredDelassus delassus(w);
  const std::vector<Vec3> free(2, {0, 0, -1});
  const std::vector friction(2, rough(0.3));
  std::vector<Vec3> impulses(2);
  const SolveReport report = ContactSolver(GetParam().settings, delassus.ranks())
                                 .solve({delassus, free, friction}, impulses);
  EXPECT_FALSE(report.converged);
  EXPECT_NEAR(report.merit, 1, 0.01);  // no impulse does better than none
  EXPECT_TRUE(is_finite(impulses[0]) && is_finite(impulses[1]));
}

TEST(Pqn, TurnsToFactorisationsOnOneRankWhereGmresIsSlow) {
  // The loaded contacts fix 40 velocities, about the rank of W, so they are nearly dependent.
  int factorisations = 0;
  for (unsigned seed = 0; seed < 4; ++seed) {
    const SolveReport report =
        solve_from_zero({.tolerance = 1e-22}, KnownProblem(30, 42, 0.3, seed));
    EXPECT_TRUE(report.converged);
    factorisations += report.factorisations;
  }
  EXPECT_EQ(factorisations > 0, Communicator().size() == 1);
}

INSTANTIATE_TEST_SUITE_P(Solver, EachMethod, testing::ValuesIn(exact_methods()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace cairn::this_file
