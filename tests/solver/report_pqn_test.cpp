#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "solver/contact_solver.hpp"
#include "solver/known_problem.hpp"
#include "solver/report_oracle.hpp"

namespace cairn::this_file {
namespace {

using Vectors = std::vector<Vec3>;
constexpr double mu = 0.3;

/// Gives Wᵢᵢ near 1 with 60 columns in G. Far from 1, the unscaled method converges slowly.
constexpr double compliance = 0.05;

/// So loose a tolerance ends the solve after one iteration, and makes ω large enough to matter.
constexpr double loose_tolerance = 50;
constexpr double loose_omega = 0.05;

SolverSettings report_settings(SolverMethod method = SolverMethod::pqn) {
  return {.method = method, .pqn = {.form = PqnForm::koziara_2017, .delta = 0.01}};
}

/// Impulses inside their cones, near enough to the solution that contacts open, stick and slip.
Vectors rough_start(Vectors solution) {
  Random random(7);
  for (Vec3& impulse : solution) impulse += Vec3{0, 0, 0.03} + 0.005 * random.vector();
  return solution;
}

void expect_near(const Vectors& found, const Vectors& expected, double tolerance) {
  for (std::size_t c = 0; c < expected.size(); ++c) {
    EXPECT_TRUE(is_near(found[c], expected[c], tolerance)) << "contact " << c;
  }
}

/// Checks one iteration against (53) with this absolute δ.
SolveReport expect_step(const KnownProblem& known, const PqnSettings& pqn, double delta) {
  const ReportOracle oracle(known.problem(), mu);
  const Vectors start = rough_start(oracle.whole(known.impulses));
  Vectors impulses = oracle.own(start);
  ContactSolver solver({.tolerance = loose_tolerance, .pqn = pqn}, Communicator());
  const SolveReport report = solver.solve(known.problem(), impulses);
  EXPECT_EQ(report.iterations, 1);
  // The finite differences are good to about 1e-10, and δ keeps A well conditioned.
  expect_near(oracle.whole(impulses), oracle.step(start, loose_omega, delta), 1e-8);
  return report;
}

TEST(ReportPqn, OneIterationIsTheProjectedNewtonStepWithEachScaleOfDelta) {
  const KnownProblem known(13, 60, mu, 1, 2 * compliance);
  const std::vector<double> w = ReportOracle(known.problem(), mu).diagonal();
  const double mean = std::reduce(w.begin(), w.end()) / static_cast<double>(w.size());
  for (const auto& [scale, unit] : {std::pair{DeltaScale::absolute, 1.0},
                                    {DeltaScale::least, std::ranges::min(w)},
                                    {DeltaScale::mean, mean},
                                    {DeltaScale::largest, std::ranges::max(w)}}) {
    SCOPED_TRACE(testing::Message() << "scale " << static_cast<int>(scale));
    const SolveReport report =
        expect_step(known, {PqnForm::koziara_2017, 0.02, scale, 1e-13, 1000}, 0.02 * unit);
    EXPECT_GT(report.matvecs, 15) << "A is nearly block diagonal, so the test shows little";
  }
}

// With more ranks than one, the others have no contact and no Wᵢᵢ.
TEST(ReportPqn, ThePreconditionerIsExactForOneContact) {
  const KnownProblem known(1, 9, mu, 1);
  const double least = std::ranges::min(ReportOracle(known.problem(), mu).diagonal());
  expect_step(known, {PqnForm::koziara_2017, 0.1, DeltaScale::least, 1e-12, 1}, 0.1 * least);
}

TEST(ReportPqn, GmresStopsAtEpsilonOrAfterMIterations) {
  const KnownProblem known(13, 60, mu, 1, compliance);
  const auto products = [&](double epsilon, int m) {
    ContactSolver solver({.tolerance = loose_tolerance,
                          .pqn = {PqnForm::koziara_2017, 0, DeltaScale::absolute, epsilon, m}},
                         Communicator());
    Vectors impulses(known.free.size());
    // Two more give U at the start and at the end.
    return solver.solve(known.problem(), impulses).matvecs - 2;
  };
  EXPECT_EQ(products(1e-30, 7), 7);
  EXPECT_EQ(products(1e-30, 20), 20);
  EXPECT_EQ(products(1e-30, 21), 22);  // the restart takes one
  EXPECT_EQ(products(0.999, 20), 1);
}

TEST(ReportPqn, StopsAtTheFirstIterateWithinTheTolerance) {
  const KnownProblem known(13, 60, mu, 1, compliance);
  const ReportOracle oracle(known.problem(), mu);
  const double tolerance = 1e-6;
  const double delta = 0.5;
  Vectors expected = rough_start(oracle.whole(known.impulses));
  Vectors impulses = oracle.own(expected);
  int iterations = 0;
  for (; oracle.merit(expected) >= tolerance; ++iterations) {
    ASSERT_LT(iterations, 100);
    expected = oracle.step(expected, 1e-3 * tolerance, delta);
  }

  ContactSolver solver({.tolerance = tolerance,
                        .pqn = {PqnForm::koziara_2017, delta, DeltaScale::absolute, 1e-10, 100}},
                       Communicator());
  // The forecast is the solution itself, so any use of it would show.
  const SolveReport report = solver.solve(known.problem(), impulses, known.impulses);
  EXPECT_EQ(report.iterations, iterations);
  EXPECT_FALSE(report.fell_back);
  expect_near(oracle.whole(impulses), expected, 1e-8);
}

TEST(ReportPqn, FallsBackOnGaussSeidelOnlyAtItsBounds) {
  const KnownProblem known(13, 60, mu, 1, compliance);
  const auto solve = [&](int max_iterations, int max_products) {
    // With this δ the impulses hardly move, and each GMRES takes one iteration.
    ContactSolver solver(
        {.maximum_iterations = max_iterations,
         .pqn = {.form = PqnForm::koziara_2017, .delta = 1e30, .linear_products = max_products}},
        Communicator());
    Vectors impulses(known.free.size());
    return solver.solve(known.problem(), impulses);
  };
  ContactSolver sweeper(report_settings(SolverMethod::gauss_seidel), Communicator());
  Vectors impulses(known.free.size());
  const int sweeps = sweeper.solve(known.problem(), impulses).iterations;

  for (const auto& [report, iterations] :
       {std::pair{solve(300, 100000), 300}, {solve(300, 5), 5}}) {
    EXPECT_TRUE(report.fell_back);
    EXPECT_TRUE(report.converged);
    EXPECT_EQ(report.iterations, iterations + sweeps);
  }
}

class EachReportMethod : public testing::TestWithParam<SolverMethod> {};

TEST_P(EachReportMethod, FindsTheVelocitiesAndImpulsesThatObeyTheLaw) {
  SolverSettings settings = report_settings(GetParam());
  settings.tolerance = 1e-18;
  ContactSolver solver(settings, Communicator());
  for (const double friction : {0.0, 0.3, 0.8}) {
    SCOPED_TRACE(testing::Message() << "mu " << friction);
    const KnownProblem known(13, 80, friction, 1, compliance);
    Vectors impulses(known.free.size());
    const SolveReport report = solver.solve(known.problem(), impulses);
    EXPECT_TRUE(report.converged);
    EXPECT_FALSE(report.fell_back);
    expect_near(impulses, known.impulses, 1e-6);
    expect_near({solver.velocities().begin(), solver.velocities().end()}, known.velocities, 1e-6);
  }
}

TEST_P(EachReportMethod, TakesOneIterationFromAStartThatPasses) {
  const KnownProblem known(13, 60, mu, 1, compliance);
  ContactSolver solver(report_settings(GetParam()), Communicator());
  for (const double error : {0.0, 1e-6}) {
    Vectors impulses = known.impulses;
    for (Vec3& impulse : impulses) impulse = (1 + error) * impulse;
    EXPECT_EQ(solver.solve(known.problem(), impulses).iterations, 1);
  }
}

TEST_P(EachReportMethod, ReportsTheUnscaledMeritOfAllContacts) {
  const KnownProblem known(13, 60, mu, 1);
  const ReportOracle oracle(known.problem(), mu);
  ASSERT_TRUE(std::ranges::any_of(oracle.whole(known.free), [](Vec3 b) { return b[2] > 0; }));
  SolverSettings settings = report_settings(GetParam());
  settings.maximum_iterations = 1;
  Vectors impulses(known.free.size());
  const SolveReport report =
      ContactSolver(settings, Communicator()).solve(known.problem(), impulses);
  EXPECT_FALSE(report.converged);
  EXPECT_NEAR(report.merit / oracle.merit(oracle.whole(impulses)), 1, 1e-10);
}

TEST_P(EachReportMethod, GivesNoImpulseWithoutFreeVelocity) {
  KnownProblem known(5, 30, mu, 1);
  std::ranges::fill(known.free, Vec3{});
  Vectors impulses = known.impulses;
  const SolveReport report =
      ContactSolver(report_settings(GetParam()), Communicator()).solve(known.problem(), impulses);
  EXPECT_TRUE(report.converged);
  EXPECT_EQ(report.merit, 0);
  expect_near(impulses, Vectors(impulses.size()), 0);
}

INSTANTIATE_TEST_SUITE_P(Solver, EachReportMethod,
                         testing::Values(SolverMethod::pqn, SolverMethod::gauss_seidel));

}  // namespace
}  // namespace cairn::this_file
