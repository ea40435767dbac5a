#include <gtest/gtest.h>

#include "dynamics/incline.hpp"

namespace cairn::this_file {
namespace {

/// A slab on a table that accelerates along x.
Model shaken_slab(double acceleration) {
  Model model = empty_world();
  model.signals["push"] = {ConstantWave{acceleration}};
  model.groups = {plane("table"), cube("slab", {0, 0, 0.01})};
  model.groups[0].motion = {.direction = {1, 0, 0}, .acceleration = "push"};
  model.groups[1].shape = BoxShape{{0.2, 0.2, 0.02}, {2, 2, 1}};
  return model;
}

TEST(Friction, CubeSlidesDownASteepSlopeStraightWhicheverWayItFaces) {
  const double expected = scene_gravity * (std::sin(30 * degree) - 0.3 * std::cos(30 * degree));
  for (const double heading : {0.0, 22.5, 45.0, 90.0, 137.0, 250.0}) {
    const Incline incline(30, heading);
    Simulation simulation(incline.model);
    const Vec3 early = run_to(simulation, 0.1)[0].velocity;
    const BodyState late = run_to(simulation, 0.5)[0];
    EXPECT_TRUE(
        is_near((late.velocity - early) / 0.4, expected * incline.downhill, 0.01 * expected))
        << "heading " << heading;
    EXPECT_LT(turned(late), 1e-4) << "heading " << heading;
  }
}

TEST(Friction, CubeStaysOnAGentleSlope) {
  for (const double heading : {0.0, 137.0}) {
    const Incline incline(15, heading);
    Simulation simulation(incline.model);
    EXPECT_TRUE(is_near(run_to(simulation, 0.5)[0].centre, incline.model.groups[1].position, 1e-6));
  }
}

TEST(Friction, SlabSticksToATableBelowMuG) {
  Simulation simulation(shaken_slab(2));
  const BodyState slab = run_to(simulation, 0.5)[0];
  EXPECT_NEAR(slab.centre[0], 0.25, 1e-6);  // a t² / 2
  EXPECT_NEAR(slab.velocity[0], 1, 1e-5);
  EXPECT_NEAR(simulation.groups()[0].centre[0], 0.25, 1e-12);
}

TEST(Friction, SlabSlipsAboveMuGAndAcceleratesAtMuG) {
  Simulation simulation(shaken_slab(5));
  EXPECT_NEAR(run_to(simulation, 0.5)[0].velocity[0] / 0.5, 3, 0.03);
  for (const ContactState& contact : simulation.contacts()) {
    EXPECT_NE(contact.status, ContactStatus::stick);
  }
}

TEST(Friction, CubeOnATiltingTableStartsToSlideAtTheAngleOfFriction) {
  Model model = empty_world();
  model.signals["tilt"] = {ConstantWave{0.2}};
  model.groups = {plane("table"), cube("cube", {0, 0, 0.05})};
  model.groups[0].motion = {.axis = {0, 1, 0}, .angular_velocity = "tilt"};
  Simulation simulation(model);
  const auto slid = [&](double min_angle) {
    const Vec3 centre = run_to(simulation, min_angle / 0.2)[0].centre;
    const double angle = 0.2 * simulation.time();
    return centre[0] * std::cos(angle) - centre[2] * std::sin(angle);
  };
  const double settled = slid(0.05);
  EXPECT_NEAR(slid(0.98 * std::atan(0.3)), settled, 1e-6);
  EXPECT_GT(slid(1.1 * std::atan(0.3)), settled + 1e-4);
}

TEST(Friction, CubeCrossesTheSeamsOfAFlushFloorAndStopsAtCoulombsDistance) {
  struct Launch {
    double y, yaw;
    int elements;
  };
  for (const Launch& launch : {Launch{0, 0, 2}, {0.03, 0, 2}, {0.05, 30, 2}, {0, 0, 1}}) {
    Model model = empty_world();
    model.contact.friction = 0.1;
    model.groups = {plane("ground"), cube("slider", {0.1, launch.y, 0.15}, launch.elements),
                    cube("floor", {0, 0, 0.05}, launch.elements)};
    model.groups[1].velocity = {0.8, 0, 0};
    model.groups[1].rotation = {0, 0, launch.yaw};
    model.groups[2].array = {{6, 2, 1}, {0.1, 0.1, 0}};
    Simulation simulation(model);
    const BodyState slider = run_to(simulation, 0.9)[0];
    // v² / 2 μ g, to one step's travel.
    EXPECT_TRUE(is_near(slider.centre, {0.1 + 0.32, launch.y, 0.15}, 4e-4)) << "y " << launch.y;
    EXPECT_LT(turned(slider), 0.01);
  }
}

TEST(Friction, AWiderFlushToleranceCarriesAHeavyCubeOverTheSeamsOfASaggingFloor) {
  Model model = empty_world();
  model.materials["dense"] = {1e6, 1e9, 0.25, 5e-4};
  model.contact = {.friction = 0.1, .flush_tolerance = 1e-3};  // the floor sags by 1e-4
  model.groups = {plane("ground"), cube("slider", {0.1, 0, 0.15}), cube("floor", {0, 0, 0.05})};
  model.groups[1].material = "dense";
  model.groups[1].velocity = {1, 0, 0};
  model.groups[2].array = {{6, 1, 1}, {0.1, 0, 0}};
  Simulation simulation(model);
  EXPECT_NEAR(run_to(simulation, 0.3)[0].velocity[0], 0.7, 0.03);  // v − μ g t
}

/// Runs each of the scenes on one rank and on all. Only the normal stress along z is compared
/// unless `whole_stress` is set.
void expect_the_answers_of_one_rank(double tolerance, bool whole_stress) {
  const Communicator alone(MPI_COMM_SELF);
  for (Model model : {three_cubes(), Incline(30, 22.5).model, Incline(15, 0).model, shaken_slab(2),
                      shaken_slab(5)}) {
    model.solver.tolerance = tolerance;
    Simulation serial(model, alone);
    Simulation parallel(model);
    const auto expected = run_to(serial, 0.3, alone);
    const auto found = run_to(parallel, 0.3);
    for (std::size_t b = 0; b < expected.size(); ++b) {
      EXPECT_TRUE(is_near(found[b].centre, expected[b].centre, 1e-4 * norm(expected[b].centre)));
      // For a body at rest, relative to the speed that gravity adds in one step.
      const double speed = std::max(norm(expected[b].velocity), scene_gravity * model.time.step);
      EXPECT_TRUE(is_near(found[b].velocity, expected[b].velocity, 1e-4 * speed));
      const Mat3 difference = found[b].stress - expected[b].stress;
      EXPECT_LT(whole_stress ? frobenius_norm(difference) : std::abs(difference[2][2]),
                1e-4 * std::abs(expected[b].stress[2][2]));
    }
    const Vec3 force = serial.groups()[0].force;
    EXPECT_TRUE(is_near(parallel.groups()[0].force, force, 1e-4 * norm(force)));
  }
}

TEST(Ranks, GiveTheMotionForcesAndVerticalStressOfOneRank) {
  expect_the_answers_of_one_rank(SolverSettings{}.tolerance, false);
}

// Statics does not fix the stress across a stack. Friction locks in whatever slip the first steps
// made, the solver's error included, and that error differs with the order of the sums.
TEST(Ranks, GiveTheWholeStressOfOneRankAtATightTolerance) {
  expect_the_answers_of_one_rank(1e-14, true);
}

}  // namespace
}  // namespace cairn::this_file
