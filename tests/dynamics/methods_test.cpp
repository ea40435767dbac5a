#include "support/methods.hpp"

#include <gmock/gmock.h>

#include "dynamics/incline.hpp"
#include "solver/stored_problem.hpp"
#include "support/refusal.hpp"

namespace cairn::this_file {
namespace {

using testing::HasSubstr;

/// A rigid block, a pseudo-rigid one and a meshed one, of 1 kg each, on each other and a floor.
Model pile_of_three_kinds() {
  Model model = empty_world();
  const BoxShape box{{0.1, 0.1, 0.1}, {1, 1, 1}};
  model.groups = {plane("floor"), body("low", Kinematics::rigid, box, {0, 0, 0.05}),
                  body("middle", Kinematics::pseudo_rigid, box, {0.01, 0, 0.15}),
                  cube("top", {0, 0.01, 0.25}, 1)};
  return model;
}

void choose(const NamedMethod& method, Model& model) {
  model.solver = method.settings;
  model.solver.maximum_iterations = 20000;
}

class FrictionalMethod : public testing::TestWithParam<NamedMethod> {};

TEST_P(FrictionalMethod, SlidesACubeDownASteepSlopeAndHoldsItOnAGentleOne) {
  if (Communicator().size() > 1) GTEST_SKIP() << "One body is on one rank.";
  const double expected = scene_gravity * (std::sin(30 * degree) - 0.3 * std::cos(30 * degree));
  for (const double heading : {0.0, 22.5, 137.0}) {
    Incline steep(30, heading);
    choose(GetParam(), steep.model);
    Simulation simulation(steep.model);
    const Vec3 early = run_to(simulation, 0.02)[0].velocity;
    const BodyState late = run_to(simulation, 0.07)[0];
    EXPECT_TRUE(
        is_near((late.velocity - early) / 0.05, expected * steep.downhill, 0.01 * expected));
    EXPECT_LT(turned(late), 1e-4);
  }
  Incline gentle(15, 137);
  choose(GetParam(), gentle.model);
  Simulation simulation(gentle.model);
  EXPECT_TRUE(is_near(run_to(simulation, 0.1)[0].centre, gentle.model.groups[1].position, 1e-6));
}

TEST_P(FrictionalMethod, FloatsASlidingSlabByItsSpeedInTheConvexModel) {
  if (Communicator().size() > 1) GTEST_SKIP() << "One body is on one rank.";
  Model model = empty_world();
  choose(GetParam(), model);
  model.solver.model = FrictionModel::convex;
  // Gravity leans at the angle of friction, so the slab keeps its speed once it floats.
  model.gravity[0] = 0.3 * scene_gravity;
  model.groups = {plane("floor"),
                  body("slab", Kinematics::rigid, BoxShape{{0.2, 0.2, 0.02}}, {0, 0, 0.01})};
  model.groups[1].velocity = {1, 0, 0};
  Simulation simulation(model);
  const BodyState slab = run_to(simulation, 0.2)[0];
  const double gap = model.time.step * 0.3 * slab.velocity[0];  // h μ ‖U_T‖
  EXPECT_NEAR(slab.centre[2] - 0.01, gap, 1e-3 * gap);
  EXPECT_NEAR(slab.velocity[0], 1, 1e-3);  // friction is μ times the normal force throughout
}

INSTANTIATE_TEST_SUITE_P(Scenes, FrictionalMethod, testing::ValuesIn(frictional_methods()),
                         testing::PrintToStringParamName());

class ExactMethod : public testing::TestWithParam<NamedMethod> {};

TEST_P(ExactMethod, CarriesAPileOfEveryKindOfBodyAcrossRanks) {
  Model model = pile_of_three_kinds();
  choose(GetParam(), model);
  if (is_frictionless(model.solver.method)) model.contact.friction = 0;
  Simulation simulation(model);
  run_to(simulation, 0.03);
  EXPECT_NEAR(simulation.groups()[0].force[2], -3 * scene_gravity, 0.03);
}

INSTANTIATE_TEST_SUITE_P(Scenes, ExactMethod, testing::ValuesIn(exact_methods()),
                         testing::PrintToStringParamName());

TEST(Methods, RefuseALawThatTheyCannotSolve) {
  Model model = pile_of_three_kinds();
  const auto verdict = [&] { return refusal([&] { const Simulation simulation(model); }); };
  model.solver.method = SolverMethod::mprgp;
  EXPECT_THAT(verdict(), HasSubstr("Contact/Friction: it is 0.3, and GPMINRES and MPRGP"));
  model.contact = {.pairs{{.name = "p", .groups{"low", "floor"}, .friction = 0.1}}};
  EXPECT_THAT(verdict(), HasSubstr("Contact/Pairs/p/Friction"));
  model.solver = {.method = SolverMethod::interior_point};
  model.contact = {.rolling_friction = 1};
  EXPECT_THAT(verdict(), HasSubstr("Contact/Rolling Friction: the chosen Solver/Method cannot"));
  model.solver = {.pqn{.form = PqnForm::koziara_2017}};
  model.contact = {.crushing_force = 1};
  EXPECT_THAT(verdict(), HasSubstr("Contact/Crushing Force: the report's form"));
  model.contact = {.cohesion = 1};
  EXPECT_EQ(verdict(), "accepted");
  model.solver.method = SolverMethod::penalty;
  EXPECT_THAT(verdict(), HasSubstr("Solver/Penalty/Spring"));
  model.solver.penalty.spring = 1;
  model.contact.restitution = 0.5;
  EXPECT_THAT(verdict(), HasSubstr("the dashpot sets the rebound"));
  model.solver.model = FrictionModel::convex;
  EXPECT_THAT(verdict(), HasSubstr("no convex relaxation"));
}

TEST(Methods, AWatcherGetsTheProblemThatTheLastImpulsesNearlySolve) {
  Simulation simulation(pile_of_three_kinds());
  simulation.run_until(0.05);
  StoredProblem stored;
  simulation.watch_solves(
      [&](long long /*step*/, bool /*converged*/, const auto& store) { stored = store(); });
  const StepReport step = simulation.step();
  ASSERT_EQ(stored.delassus.rows(), Communicator().rank() == 0 ? step.contacts : 0);
  // The pile is at rest, so U = W R + B is zero at each loaded contact, where B is about h g.
  int loaded = 0;
  for (int c = 0; c < stored.delassus.rows(); ++c) {
    if (stored.guess[c][2] == 0) continue;
    ++loaded;
    EXPECT_NEAR((stored.delassus.row_times(c, stored.guess) + stored.free_velocity[c])[2], 0, 5e-6);
  }
  EXPECT_GE(Communicator().count(loaded), 9);
}

}  // namespace
}  // namespace cairn::this_file
