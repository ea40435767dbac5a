#include <gtest/gtest.h>

#include "dynamics/motley_scene.hpp"
#include "solver/linear/newton_factors.hpp"
#include "support/staged_scene.hpp"

namespace cairn::this_file {
namespace {

/// The factors come from H and A, and the product from the bodies' own A⁻¹.
void expect_factors_to_invert(const ContactProblem& problem) {
  const Communicator& ranks = problem.delassus.ranks();
  Random random(1 + ranks.rank());
  std::vector<Mat3> x;
  std::vector<Mat3> e;
  std::vector<Vec3> wanted;
  for (const Mat3& block : problem.delassus.diagonal()) {
    const Mat3 unsymmetric{random.vector(), random.vector(), random.vector()};
    x.push_back(1 / trace(block) * (Mat3::identity() + 0.1 * unsymmetric));
    e.push_back(0.01 * (Mat3::identity() - 0.1 * unsymmetric));
    wanted.push_back(random.vector());
  }
  std::vector<Vec3> rhs(wanted.size());
  problem.delassus.multiply(wanted, rhs);
  for (std::size_t c = 0; c < rhs.size(); ++c) rhs[c] = x[c] * rhs[c] + e[c] * wanted[c];

  NewtonFactors factors(ranks);
  factors.begin(problem.delassus, SolverSpace::bodies);
  ASSERT_TRUE(factors.cost_at_most(1e9));
  ASSERT_TRUE(factors.are_in_body_space());
  // The second must not depend on what the first has left.
  factors.factorise(e, x);
  factors.factorise(x, e);
  const auto found = factors.solve(rhs);
  double worst = 0;
  for (std::size_t c = 0; c < rhs.size(); ++c) worst = std::max(worst, norm(found[c] - wanted[c]));
  EXPECT_LT(ranks.max(worst), 1e-6);
}

TEST(BodySpace, InvertsTheNewtonMatrixOfAnyMixOfBodiesLawsAndJoints) {
  StagedScene scene(motley_scene());
  scene.find();
  expect_factors_to_invert(scene.build());
  ConstraintProblem rigid(Response::rigid, scene.contacts);
  rigid.begin(scene.step.length);
  rigid.update_delassus();
  expect_factors_to_invert(rigid.view());
}

/// 39 stones of 2 kg in running bond, under gravity that leans along them.
Model leaning_wall() {
  Model model = empty_world();
  model.gravity[0] = 0.1 * scene_gravity;
  model.groups = {plane("floor")};
  for (int course = 0; course < 6; ++course) {
    model.groups
        .emplace_back(body("course " + std::to_string(course), Kinematics::rigid,
                           BoxShape{{0.2, 0.1, 0.1}}, {0.1 * (course % 2), 0, 0.05 + 0.1 * course}))
        .array = {{7 - course % 2, 1, 1}, {0.2, 0, 0}};
  }
  return model;
}

TEST(BodySpace, IsChosenForAWallWhichThenStandsByStatics) {
  const Model model = leaning_wall();
  Simulation simulation(model);
  run_to(simulation, 20 * model.time.step);
  EXPECT_GT(simulation.statistics().body_space_steps, 0);
  EXPECT_TRUE(is_near(simulation.groups()[0].force, 39 * 2 * model.gravity, 0.01));
}

TEST(BodySpace, TakesAboutTheSameIterationsOnAnyRanks) {
  if (Communicator().size() == 1) GTEST_SKIP() << "It compares several ranks with one.";
  const auto iterations = [](const Communicator& ranks) {
    Simulation simulation(leaning_wall(), ranks);
    return simulation.step().iterations;
  };
  const int alone = iterations(Communicator(MPI_COMM_SELF));
  EXPECT_NEAR(iterations(Communicator()), alone, 0.2 * alone);
}

TEST(BodySpace, EitherSpaceGivesTheSameMotion) {
  std::vector<std::vector<BodyState>> ends;
  for (const SolverSpace space : {SolverSpace::contacts, SolverSpace::bodies}) {
    Model model = three_cubes();
    model.groups[1].velocity = {0.2, 0.1, 0};
    model.solver = {.tolerance = 1e-14, .space = space};
    Simulation simulation(model);
    ends.push_back(run_to(simulation, 10 * model.time.step));
    EXPECT_EQ(simulation.statistics().body_space_steps, space == SolverSpace::bodies ? 10 : 0);
  }
  for (int b = 0; b < 3; ++b) EXPECT_TRUE(is_near(ends[0][b].velocity, ends[1][b].velocity, 1e-6));
}

}  // namespace
}  // namespace cairn::this_file
