#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/error.hpp"
#include "dynamics/scenes.hpp"

namespace cairn::this_file {
namespace {

using enum Kinematics;

/// Two cubes of 1 kg with an edge of 0.1, far apart, without gravity. J = 1 / 600.
Model floating_cubes(Kinematics kinematics) {
  Model model = empty_world();
  model.gravity = {};
  model.groups = {cube("cubes", {1, 0, 0})};
  model.groups[0].kinematics = kinematics;
  model.groups[0].array = {{1, 2, 1}, {0, 1, 0}};
  model.signals["time"] = {TableWave{{0, 1}, {0, 1}}};
  return model;
}

Load on_bodies(LoadType type, const Vec3& vector, const std::string& signal = "") {
  return {.name = std::to_string(static_cast<int>(type)),
          .group = "cubes",
          .type = type,
          .vector = vector,
          .signal = signal};
}

TEST(BodyLoads, GiveEachBodyOfAnyKinematicsItsMomentaAndDoTheWorkOfThose) {
  for (const Kinematics kinematics : {rigid, pseudo_rigid, finite_element}) {
    Model model = floating_cubes(kinematics);
    model.loads = {on_bodies(LoadType::force, {3, 0, 0}), on_bodies(LoadType::moment, {0, 0, 0.1}),
                   on_bodies(LoadType::acceleration, {0, 0, 400}, "time")};
    Simulation simulation(model);
    simulation.keep_energy_balance();
    for (const BodyState& each : run_to(simulation, 0.01)) {
      EXPECT_TRUE(is_near(each.velocity, {0.03, 0, 0.02}, 1e-12));
      EXPECT_TRUE(is_near(each.angular_momentum, {0, 0, 1e-3}, 1e-12));
    }
    EXPECT_NEAR(simulation.energy_balance().load_work, 0.03 * 0.03 + 0.02 * 0.02 + 600e-6, 1e-9);
    EXPECT_TRUE(is_near(simulation.loads()[0].force, {6, 0, 0}, 1e-12));
    EXPECT_NEAR(simulation.loads()[0].moment[2], -3, 1e-9);
    EXPECT_TRUE(is_near(simulation.loads()[1].moment, {0, 0, 0.2}, 1e-12));
  }
}

TEST(BodyLoads, AForceAtAPointTurnsEachCopyAlike) {
  for (const Kinematics kinematics : {rigid, pseudo_rigid, finite_element}) {
    Model model = floating_cubes(kinematics);
    model.groups[0].rotation = {90, 0, 0};
    model.loads = {on_bodies(LoadType::force, {2, 0, 0})};
    model.loads[0].point = {1, 0, 0.05};
    Simulation simulation(model);
    for (const BodyState& each : run_to(simulation, 0.01)) {
      EXPECT_TRUE(is_near(each.velocity, {0.02, 0, 0}, 1e-12));
      EXPECT_TRUE(is_near(each.angular_momentum, {0, 1e-3, 0}, 1e-8));
    }
  }
}

/// It pivots once the force at its top exceeds half its weight.
TEST(BodyLoads, ARigidCubeTipsAtTheForceThatStaticsGives) {
  for (const double force : {4.9, 5.1}) {
    Model model = empty_world();
    model.contact.friction = 1;
    model.groups = {plane("floor"), body("cubes", rigid, BoxShape{{0.1, 0.1, 0.1}}, {0, 0, 0.05})};
    model.loads = {on_bodies(LoadType::force, {force, 0, 0})};
    model.loads[0].point = {-0.05, 0, 0.1};
    Simulation simulation(model);
    EXPECT_EQ(turned(run_to(simulation, 0.05)[0]) > 1e-4, force > 5) << force;
  }
}

TEST(BodyLoads, AreBorneByTheSupportsOfWholeAndOfSplitBodies) {
  for (const SplitChoice split : {SplitChoice::never, SplitChoice::always}) {
    Model model = floating_cubes(finite_element);
    model.groups[0].array = {};
    model.parallel.split_bodies = split;
    model.time.step = 0.5;
    model.materials["stone"].damping = 0.25;
    model.gravity = {0, 0, -10};
    model.signals["half"] = {ConstantWave{0.5}};
    model.gravity_signal = "half";
    model.loads = {{.name = "base", .group = "cubes", .side_set = "zmin"},
                   on_bodies(LoadType::acceleration, {0, 2, 0}),
                   on_bodies(LoadType::moment, {0.3, 0, 0})};
    Simulation simulation(model);
    simulation.run_until(1);
    EXPECT_TRUE(is_near(simulation.loads()[0].force, {0, -2, 5}, 1e-4));
    // About the origin, with the centre at x = 1.
    EXPECT_TRUE(is_near(simulation.loads()[0].moment, {-0.3, -5, -2}, 1e-4));
  }
}

TEST(GravitySignal, ScalesTheFallAndKeepsTheEnergyInBalance) {
  Model model = floating_cubes(rigid);
  model.gravity = {0, 0, -10};
  model.gravity_signal = "time";
  Simulation simulation(model);
  simulation.keep_energy_balance();
  const double before = total(simulation.energies());
  const BodyState fallen = run_to(simulation, 0.1)[0];
  EXPECT_NEAR(fallen.velocity[2], -0.05, 1e-12);
  EXPECT_NEAR(fallen.centre[2], -0.01 / 6, 1e-7);
  EXPECT_NEAR(total(simulation.energies()) - before, simulation.energy_balance().load_work, 1e-12);
}

TEST(BodyLoads, AreRefusedWhereTheyHaveNoMeaning) {
  const auto expect_refusal = [](const Model& model, const std::string& place) {
    EXPECT_THAT([&] { const Simulation refused(model); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(place)));
  };
  Model model = floating_cubes(finite_element);
  model.gravity_signal = "none";
  expect_refusal(model, "Gravity Signal");
  model.gravity_signal = "";
  model.loads = {on_bodies(LoadType::force, {1, 0, 0})};
  model.loads[0].point = {0, 0, 0};
  expect_refusal(model, "is outside the group's first body");
  model.loads[0].side_set = "zmax";
  expect_refusal(model, "only to a Force without a set");
  model.loads[0].type = LoadType::moment;
  expect_refusal(model, "acts on whole bodies");
  model.groups.push_back(plane("floor"));
  model.groups.back().position = {0, 0, -100};
  model.loads[0].group = "floor";
  expect_refusal(model, "is an obstacle");
}

/// Each ball starts inside what it does not collide with, and falls through that on to the floor.
TEST(Collide, APairThatDoesNotPassesThroughUnremarked) {
  Model model = empty_world();
  model.groups = {plane("floor"), plane("shelf", {0, 0, 1}, {0, 0, 0.2}), cube("box", {0, 0, 0.25}),
                  ball("ball", {0, 0, 0.24})};
  model.contact.pairs = {{.name = "a", .groups = {"ball", "box"}, .collide = false},
                         {.name = "b", .groups = {"shelf", "ball"}, .collide = false}};
  for (const bool by_default : {true, false}) {
    model.contact.collide = by_default;
    if (!by_default) {
      model.contact.pairs = {{.name = "a", .groups = {"box", "shelf"}, .collide = true},
                             {.name = "b", .groups = {"floor", "ball"}, .collide = true}};
    }
    Simulation simulation(model);
    const std::vector<BodyState> bodies = run_to(simulation, 0.21);
    EXPECT_NEAR(bodies[0].centre[2], 0.25, 1e-5);
    EXPECT_NEAR(bodies[1].centre[2], 0.05, 1e-5);
    EXPECT_EQ(simulation.findings().motion.crossing.share, 0);
    EXPECT_EQ(simulation.findings().motion.missed_overlap.share, 0);
  }
}

}  // namespace
}  // namespace cairn::this_file
