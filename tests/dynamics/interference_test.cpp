#include <gtest/gtest.h>

#include "dynamics/rings.hpp"

namespace cairn::this_file {
namespace {

/// Steel, in mm, t, s and MPa, with steps so long and damped that they are static.
Model workshop() {
  return {.time = {1e-3, 1}, .materials = {{"stone", {7.85e-9, 210000, 0.3, 1e-3}}}};
}

/// A cube with an edge of 10, on a plane, with another plane `height` above that.
Model squeezed(Kinematics kinematics, double height) {
  Model model = workshop();
  model.groups = {body("cube", kinematics, BoxShape{{10, 10, 10}, {2, 2, 2}}, {0, 0, 5}),
                  plane("low"), plane("high", {0, 0, -1}, {0, 0, height})};
  return model;
}

TEST(Interference, ACubeBetweenPlanesTakesHookesStress) {
  for (const Kinematics kinematics : {Kinematics::finite_element, Kinematics::pseudo_rigid}) {
    Simulation simulation(squeezed(kinematics, 9.98));
    simulation.keep_energy_balance();
    EXPECT_EQ(simulation.starting_overlaps().strained, 1);
    // Green's strain is less than the linear one by half of its square.
    EXPECT_NEAR(run_to(simulation, 0.02)[0].stress[2][2], -420, 0.005 * 420);
    // The fit is a load, whose work is the strain energy σ ε V / 2 and what damping took of it.
    const EnergyBalance& balance = simulation.energy_balance();
    EXPECT_NEAR(balance.load_work - balance.damping_loss, 420, 0.01 * 420);
  }
}

TEST(Interference, ARigidSpacerPassesItsOverlapOn) {
  Model model = squeezed(Kinematics::finite_element, 14.98);
  model.groups.push_back(body("spacer", Kinematics::rigid, BoxShape{{12, 12, 5}}, {0, 0, 12.5}));
  Simulation simulation(model);
  EXPECT_NEAR(run_to(simulation, 0.02)[0].stress[2][2], -420, 0.005 * 420);
}

TEST(Interference, WhatAMoveCanRemoveLeavesNoStress) {
  Model model = squeezed(Kinematics::finite_element, 10.01);
  model.groups[0].position[2] -= 0.02;
  Simulation simulation(model);
  EXPECT_EQ(simulation.starting_overlaps().strained, 0);
  EXPECT_EQ(simulation.starting_overlaps().count, 1);
  const BodyState cube = run_to(simulation, 0.02)[0];
  EXPECT_NEAR(cube.stress[2][2], 0, 1e-3);
  EXPECT_NEAR(cube.centre[2], 5.005, 0.0051);
}

TEST(Interference, AWeldKeepsAMoveFromRemovingIt) {
  Model model = squeezed(Kinematics::finite_element, 100);
  model.groups.push_back(body("clamp", Kinematics::rigid, BoxShape{{12, 12, 5}}, {0, 0, 12.48}));
  model.joints = {
      {.name = "weld", .type = JointType::weld, .groups = {"clamp"}, .point = {0, 0, 13}}};
  Simulation simulation(model);
  EXPECT_NEAR(run_to(simulation, 0.02)[0].stress[2][2], -420, 0.005 * 420);
}

TEST(Interference, AnIgnoredOverlapCountsAsTouching) {
  for (const Kinematics kinematics : {Kinematics::finite_element, Kinematics::rigid}) {
    Model model = squeezed(kinematics, 100);
    model.gravity = {0, 0, -1e4};
    model.groups[0].position[2] = 4.8;
    model.contact.pairs = {{.name = "bed", .groups = {"cube", "low"}}};
    model.contact.initial_overlap_of_pairs["bed"] = InitialOverlap::ignore;
    Simulation simulation(model);
    EXPECT_EQ(simulation.starting_overlaps().ignored, 1);
    EXPECT_NEAR(run_to(simulation, 0.05)[0].centre[2], 4.8, 1e-5);
    EXPECT_NEAR(simulation.groups()[0].force[2], 7.85e-2, 1e-4);
    EXPECT_LT(simulation.statistics().penetration_max, 1e-5);
  }
}

TEST(Interference, OneThatIsAskedForPushesItsBodyAway) {
  Model model = squeezed(Kinematics::finite_element, 100);
  model.groups[0].position[2] = 4.98;
  model.contact.initial_overlap = InitialOverlap::interference;
  Simulation simulation(model);
  EXPECT_EQ(simulation.starting_overlaps().strained, 1);
  EXPECT_GT(run_to(simulation, 0.01)[0].velocity[2], 0);
}

TEST(Interference, RigidBodiesThatAreJammedAreNamedAsSuch) {
  const Simulation simulation(squeezed(Kinematics::rigid, 9.98));
  EXPECT_EQ(simulation.starting_overlaps().strained, 0);
  EXPECT_GT(simulation.starting_overlaps().jammed, 0);
}

/// A hollow shaft of radii 10 and 20 plus `interference`, in a hub of radii 20 and 30.
Model shrink_fit(ElementType type, int shaft_cells, int hub_cells, double interference = 0.02) {
  const int layers = type == ElementType::hex8 ? 3 : 1;
  Model model = workshop();
  model.groups = {
      body("shaft", Kinematics::finite_element,
           ring(10, 20 + interference, 5, {layers, shaft_cells, 1}, type), {}),
      body("hub", Kinematics::finite_element, ring(20, 30, 5, {layers, hub_cells, 1}, type), {})};
  model.groups[1].rotation = {0, 0, 4};
  return model;
}

/// Lamé's, in plane stress: E δ / b over (c² + b²) / (c² − b²) + (b² + a²) / (b² − a²).
constexpr double lames_pressure = 210000 * 0.02 / 20 / (1300.0 / 500 + 500.0 / 300);

TEST(Interference, AShrinkFitHasLamesEvenPressure) {
  using enum ElementType;
  for (const auto& [type, shaft, hub] :
       {std::tuple{hex20, 16, 12}, {tet10, 14, 18}, {hex8, 36, 28}, {hex8, 24, 44}}) {
    SCOPED_TRACE(testing::Message() << shaft << ' ' << hub);
    Simulation simulation(shrink_fit(type, shaft, hub));
    const BodyState inner = run_to(simulation, 0.01)[0];
    // The mean of the radial and the hoop stress is −p b² / (b² − a²) throughout the shaft.
    const double pressure = -(inner.stress[0][0] + inner.stress[1][1]) / 2 * 300 / 400;
    EXPECT_NEAR(pressure, lames_pressure, 0.03 * lames_pressure);
    const auto [least, greatest] = pressure_range(simulation);
    EXPECT_GT(least, 0.85 * lames_pressure);
    EXPECT_LT(greatest, 1.15 * lames_pressure);
    EXPECT_LT(turned(inner), 1e-3);
  }
}

TEST(Interference, LinearTetrahedraGiveTheMeanPressure) {
  Model model = shrink_fit(ElementType::tet4, 26, 32);
  model.time.step = 1e-5;
  model.materials["stone"].damping = 1e-5;
  Simulation simulation(model);
  EXPECT_NEAR(simulation.starting_overlaps().interference, 0.02, 2e-4);
  const BodyState inner = run_to(simulation, 2e-4)[0];
  // One such element through each wall is too stiff, by about a tenth.
  EXPECT_NEAR(-(inner.stress[0][0] + inner.stress[1][1]) / 2 * 300 / 400, lames_pressure,
              0.15 * lames_pressure);
}

TEST(Interference, AFrictionlessStackHoldsThoughOnlyOneSeamOverlaps) {
  Model model = squeezed(Kinematics::finite_element, 19.96);
  model.groups[0].array = {{1, 1, 2}, {0, 0, 10}};
  Simulation simulation(model);
  EXPECT_NEAR(run_to(simulation, 0.05)[1].stress[2][2], -420, 0.005 * 420);
}

TEST(Interference, AnIgnoredOverlapOutlastsAHop) {
  Model model = squeezed(Kinematics::rigid, 100);
  model.gravity = {0, 0, -1e4};
  model.groups[0].position[2] = 4;
  model.groups[0].velocity = {0, 0, 50};
  model.contact.initial_overlap = InitialOverlap::ignore;
  Simulation simulation(model);
  EXPECT_NEAR(run_to(simulation, 0.03)[0].centre[2], 4, 1e-4);
}

TEST(Interference, FacetsThatCutEachOtherGiveNoStress) {
  Simulation simulation(shrink_fit(ElementType::hex8, 36, 28, 0));
  EXPECT_EQ(simulation.starting_overlaps().faceted, 1);
  // The facets overlap by six times the interference above.
  EXPECT_NEAR(run_to(simulation, 0.01)[0].stress[0][0], 0, 1e-3 * lames_pressure);
}

}  // namespace
}  // namespace cairn::this_file
