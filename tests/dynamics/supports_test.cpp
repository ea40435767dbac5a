#include <gtest/gtest.h>

#include "loaded_scenes.hpp"

namespace cairn::this_file {
namespace {

TEST(Supports, AVelocityMovesItsNodesByTheSignalsIntegral) {
  for (const Scheme scheme : {Scheme::linearly_implicit, Scheme::fully_explicit}) {
    Model model = calm_block();
    model.groups[0].scheme = scheme;
    if (scheme == Scheme::fully_explicit) {
      model.materials["stone"].damping = 2e-5;
      model.time = {2.5e-6, 0.005};
    }
    // The signal's corners fall inside steps, and its area is 1.05e-3.
    model.signals["push"] = {TableWave{{0, 1.23e-4, 2.1e-3}, {0, 1, 0}}};
    model.loads = {fixed("zmin", "z"), moved("zmax", "z", {0, 0, -0.01}, "push")};
    Simulation simulation(model);
    simulation.run_until(model.time.end);

    EXPECT_NEAR(mean_displacement(simulation, 2, 0.05)[2], -1.05e-5, 1e-16);
    EXPECT_NEAR(mean_displacement(simulation, 2, -0.05)[2], 0, 1e-16);
    const double stress = -1e9 * 1.05e-5 / 0.1;
    expect_uniform_stress(simulation, Mat3::diagonal({0, 0, stress}), 1e-2);
    EXPECT_NEAR(simulation.loads()[0].force[2], -0.01 * stress, 1e-3);
    EXPECT_NEAR(simulation.loads()[1].force[2], 0.01 * stress, 1e-3);
  }
}

TEST(Supports, TheReactionIsWhatAcceleratesAndCarriesTheBody) {
  for (const Formulation formulation : formulations) {
    Model model = calm_block();
    model.gravity = {0, 0, -scene_gravity};
    model.groups[0].formulation = formulation;
    model.signals["time"] = {TableWave{{0, 1}, {0, 1}}};
    model.loads = {moved("zmin", "xyz", {3, 0, 2}, "time")};
    model.loads.push_back(model.loads[0]);
    model.loads[1].name = "again";
    Simulation simulation(model);
    simulation.run_until(model.time.end);
    EXPECT_LE(norm(simulation.loads()[0].force - Vec3{3, 0, 2 + scene_gravity}), 1e-6);
    EXPECT_EQ(simulation.loads()[1].force, Vec3{});
  }
}

TEST(Supports, AStepSaysWhenTheyDriveAFaceIntoAnObstacle) {
  Model model = calm_block();
  model.groups.push_back(plane("floor", {0, 0, 1}, {0, 0, -0.05}));
  model.loads = {moved("zmin", "z", {0, 0, -0.1})};
  Simulation simulation(model);
  // The flush tolerance is 5e-5, which takes ten steps.
  EXPECT_FALSE(simulation.step().forced_overlap);
  simulation.run_until(12 * model.time.step);
  EXPECT_TRUE(simulation.step().forced_overlap);
}

TEST(Supports, AStartingVelocityLeavesOutTheHeldUnknowns) {
  Model model = calm_block();
  model.groups[0].velocity = {1, 0, 0.01};
  model.loads = {fixed("zmin", "z")};
  Simulation simulation(model);
  simulation.run_until(model.time.end);
  EXPECT_LE(norm(mean_displacement(simulation, 2, -0.05) - Vec3{0.015, 0, 0}), 1e-12);
}

TEST(Supports, ComponentsAreInSpaceWhenTheGroupIsTurned) {
  Model model = calm_block();
  model.groups[0].shape = BoxShape{{0.2, 0.1, 0.1}, {2, 1, 1}};
  model.groups[0].rotation = {0, -90, 0};  // the box's x is up
  model.time.end = 0.03;
  model.loads = {fixed("xmin", "z"), pressure("xmax", 1e5)};
  Simulation simulation(model);
  const BodyState body = run_to(simulation, model.time.end)[0];
  expect_uniform_stress(simulation, Mat3::diagonal({0, 0, -1e5}), 1e-3);
  EXPECT_NEAR(mean_displacement(simulation, 2, 0.1)[2], -1e5 / 1e9 * 0.2, 1e-13);
  EXPECT_NEAR(simulation.loads()[0].force[2], 1000, 1e-4);
  EXPECT_NEAR(turned(body), 0, 1e-10);
}

TEST(Supports, TwoMotionsOfOneUnknownAreRefusedByName) {
  Model model = calm_block();
  model.loads = {fixed("zmin"), moved("xmax", "x", {1, 0, 0})};
  EXPECT_THAT([&] { const Simulation simulation(model); },
              testing::ThrowsMessage<InputError>(testing::AllOf(testing::HasSubstr("fixed zmin"),
                                                                testing::HasSubstr("moved xmax"))));
}

TEST(Supports, ACorotationalBodyThatTurnsFarEndsTheRun) {
  Model model = calm_block();
  model.groups[0].angular_velocity = {0, 0, 25};
  model.loads = {fixed("zmin", "z")};
  expect_failure(model, "Total Lagrangian");
  model.time.end = 0.011;  // 0.275 radians
  Simulation(model).run_until(model.time.end);
}

TEST(HeldContacts, TheReactionTakesTheContactForceOnHeldNodes) {
  for (const auto* side : {"zmin", "zmax"}) {
    Model model = empty_world();
    model.groups = {plane("floor"), cube("block", {0, 0, 0.05}, 1), cube("top", {0, 0, 0.15})};
    model.groups[2].kinematics = Kinematics::rigid;
    model.groups[1].position[2] += side == std::string("zmax") ? 1 : 0;
    model.groups[2].position[2] = model.groups[1].position[2] + 0.1;
    model.loads = {fixed(side)};
    Simulation simulation(model);
    run_to(simulation, 0.2);
    // The floor cannot push on nodes that are held, so the support carries both cubes.
    EXPECT_NEAR(simulation.loads()[0].force[2], 2 * scene_gravity, 0.02) << side;
    EXPECT_EQ(simulation.groups()[0].force, Vec3{}) << side;
  }
}

TEST(HeldContacts, NodesThatAreDraggedAlongTheFloorFeelCoulombsFriction) {
  for (const SolverMethod method : {SolverMethod::pqn, SolverMethod::gauss_seidel}) {
    Model model = empty_world();
    model.solver.method = method;
    model.time.step = 5e-5;
    model.materials["stone"].damping = 1e-4;
    model.groups = {plane("floor"), cube("block", {0, 0, 0.05})};
    model.groups[1].velocity = {0.1, 0, 0};
    model.loads = {moved("zmin", "xy", {0.1, 0, 0})};
    Simulation simulation(model);
    run_to(simulation, 0.01);
    EXPECT_LE(norm(simulation.loads()[0].force - Vec3{0.3 * scene_gravity, 0, 0}), 1e-3);
    EXPECT_NEAR(simulation.groups()[1].force[2], scene_gravity, 1e-3);
  }
}

TEST(HeldContacts, AnOverlapIsRemovedOnlyAlongTheAxesThatAreFree) {
  const double overlap = 1e-3;
  Model model = calm_block();
  model.groups = {plane("floor", {0, 0, 1}, {0, 0, -0.05 + overlap}), cube("block", {}),
                  cube("free", {0.1 - overlap, 0, overlap})};
  model.contact.friction = 0;
  model.loads = {fixed("xmin", "x")};
  Simulation simulation(model);
  const std::vector<BodyState> bodies = run_to(simulation, 20 * model.time.step);
  const Vec3 held = mean_displacement(simulation, 0, -0.05);
  EXPECT_NEAR(held[0], 0, 1e-16);
  // What is left is a quarter of the flush tolerance at most.
  EXPECT_NEAR(held[2], overlap, 1.25e-5);
  EXPECT_GE(bodies[1].centre[0], 0.1 - 1.25e-5);
  EXPECT_LE(simulation.energies().kinetic, 1e-12);
}

}  // namespace
}  // namespace cairn::this_file
