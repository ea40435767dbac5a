#include <gtest/gtest.h>

#include "core/error.hpp"
#include "dynamics/scenes.hpp"

namespace cairn::this_file {
namespace {

/// Checks the floor's force at each step from now to `end`, and that no body moves by `creep`.
void expect_at_rest(Simulation& simulation, double end, double weight, double creep) {
  const auto before = all_bodies(simulation);
  double worst_error = 0;
  while (simulation.time() < end) {
    simulation.step();
    worst_error = std::max(worst_error, norm(simulation.groups()[0].force + Vec3{0, 0, weight}));
  }
  EXPECT_LT(worst_error, 1e-3 * weight);
  const auto after = run_to(simulation, end);
  for (std::size_t b = 0; b < after.size(); ++b) {
    EXPECT_TRUE(is_near(after[b].centre, before[b].centre, creep)) << "body " << b;
  }
}

TEST(Resting, ThreeCubesCarryTheirWeightAndDoNotCreep) {
  Simulation simulation(three_cubes());
  const auto bodies = run_to(simulation, 0.2);
  // The mean stress is ρ g times the depth of a cube's centre.
  const std::array stresses{-2500.0, -1500.0, -500.0};
  for (int b = 0; b < 3; ++b) EXPECT_NEAR(bodies[b].stress[2][2] / stresses[b], 1, 0.01);
  expect_at_rest(simulation, 2.2, 30, 1e-6);
  EXPECT_LT(simulation.statistics().penetration_max, 1e-6);
}

TEST(Resting, GaussSeidelHoldsTheSameStack) {
  Model model = three_cubes();
  model.solver.method = SolverMethod::gauss_seidel;
  Simulation simulation(model);
  EXPECT_NEAR(run_to(simulation, 0.2)[0].stress[2][2], -2500, 25);
  expect_at_rest(simulation, 0.3, 30, 1e-6);
}

TEST(Resting, AColumnShortensAndStoresEnergyAsABarDoes) {
  Model model = empty_world();
  model.materials["stone"] = {1000, 1e7, 0, 5e-3};
  // Enough nodes for a sparse factorisation.
  model.groups = {plane("floor"), cube("column", {0, 0, 0.5})};
  model.groups[1].shape = BoxShape{{0.2, 0.2, 1}, {2, 2, 30}};
  model.time.step = 2e-3;
  Simulation simulation(model);
  const BodyState column = run_to(simulation, 0.4)[0];
  // With ν = 0 the centre sinks by ρ g L² / 3E, and the strain energy is half the work of gravity.
  const double sinking = 1000 * scene_gravity / 3e7;
  EXPECT_NEAR((0.5 - column.centre[2]) / sinking, 1, 1e-3);
  EXPECT_NEAR(simulation.energies().strain / (40 * scene_gravity * sinking / 2), 1, 1e-3);
}

TEST(Resting, OneElementCubeTurnedBy45DegreesRestsOnAnother) {
  Model model = empty_world();
  model.groups = {plane("floor"), cube("lower", {0, 0, 0.05}, 1), cube("upper", {0, 0, 0.15}, 1)};
  model.groups[2].rotation = {0, 0, 45};
  Simulation simulation(model);
  const BodyState upper = run_to(simulation, 0.2)[1];
  EXPECT_TRUE(is_near(upper.centre, {0, 0, 0.15}, 1e-6));
  EXPECT_LT(turned(upper), 1e-6);
  expect_at_rest(simulation, 0.7, 20, 1e-6);
}

TEST(Resting, CubeAThousandTimesDenserRestsOnALightOneWithoutJitter) {
  Model model = empty_world();
  model.materials["dense"] = {1e6, 1e9, 0.25, 5e-4};
  model.groups = {plane("floor"), cube("light", {0, 0, 0.05}), cube("heavy", {0, 0, 0.15})};
  model.groups[2].material = "dense";
  Simulation simulation(model);
  // The weight comes on at once, and the bounce dies out at the rate η ω² / 2, about 17 a second.
  const auto bodies = run_to(simulation, 0.8);
  EXPECT_NEAR(bodies[0].stress[2][2] / -1.0005e6, 1, 0.01);
  EXPECT_LT(norm(bodies[1].velocity), 1e-5);
  expect_at_rest(simulation, 1.3, 10010, 1e-7);
}

TEST(Resting, ThinPlatesTakeADroppedCube) {
  Model model = empty_world();
  model.groups = {plane("floor"), cube("plates", {0, 0, 5e-4}), cube("cube", {0.01, 0.02, 0.06})};
  model.groups[1].shape = BoxShape{{0.2, 0.2, 1e-3}, {4, 4, 1}};
  model.groups[1].array = {{1, 1, 3}, {0, 0, 1e-3}};
  Simulation simulation(model);
  EXPECT_NEAR(run_to(simulation, 0.08)[3].centre[2], 0.053, 1e-5);
}

TEST(Resting, AnOverhangStandsUntilItsCentrePassesTheEdge) {
  for (const double shift : {0.048, 0.052}) {
    Model model = empty_world();
    model.groups = {plane("floor"), cube("lower", {0, 0, 0.05}), cube("upper", {shift, 0, 0.15})};
    Simulation simulation(model);
    EXPECT_EQ(turned(run_to(simulation, 0.2)[1]) > 0.01, shift > 0.05);
  }
}

TEST(Resting, ADroppedCubeStopsAtTheFloorWithoutSinkingIn) {
  Model model = empty_world();
  model.groups = {plane("floor"), cube("lower", {0, 0, 0.05}), cube("upper", {0.01, 0, 0.35})};
  Simulation simulation(model);
  // It lands at 2 m/s, which is 1e-3 a step.
  EXPECT_NEAR(run_to(simulation, 0.4)[1].centre[2], 0.15, 1e-5);
  EXPECT_LT(simulation.statistics().penetration_max, 1e-5);
}

TEST(Resting, OverlapIsRemovedWithoutThrowingBodiesApart) {
  Model model = empty_world();
  model.gravity = {};
  model.groups = {cube("lower", {}, 4), cube("upper", {0.01, 0, 0.091}, 4)};
  Simulation simulation(model);
  const auto bodies = run_to(simulation, 0.05);
  EXPECT_NEAR(simulation.statistics().penetration_max, 0.009, 1e-9);
  EXPECT_LT(simulation.step().penetration, 2e-5);
  // They part by about the overlap, and then stay.
  EXPECT_NEAR(bodies[1].centre[2] - bodies[0].centre[2], 0.1, 2e-4);
  for (const BodyState& body : bodies) EXPECT_LT(norm(body.velocity), 1e-9);
}

TEST(Resting, ABodyDeepInsideAnotherIsRefused) {
  for (const Vec3& centre : {Vec3{0, 0, 0.25}, Vec3{0.05, 0.05, 0.3}, Vec3{0, 0, 0.32}}) {
    Model model = three_cubes();
    model.groups.push_back(cube("intruder", centre));
    EXPECT_THROW(Simulation{model}, InputError) << centre;
  }
}

TEST(Resting, ABodyBehindAPlaneIsRefused) {
  Model model = three_cubes();
  model.groups.push_back(plane("lid", {0, 0, -1}, {0, 0, 0.2}));
  EXPECT_THROW(Simulation{model}, InputError);
}

TEST(Factorising, InTheFirstStepGivesTheSameMotion) {
  Model model = empty_world();
  model.groups = {plane("floor"), cube("cube", {0, 0, 0.05}, 7)};
  model.groups[1].velocity = {1, 0, 0};
  Simulation early(model);
  Simulation late(model, Communicator(), Factorising::in_first_step);
  const BodyState expected = run_to(early, 2e-3)[0];
  EXPECT_TRUE(is_near(run_to(late, 2e-3)[0].velocity, expected.velocity, 1e-9));
  EXPECT_LT(expected.velocity[0], 1);
}

}  // namespace
}  // namespace cairn::this_file
