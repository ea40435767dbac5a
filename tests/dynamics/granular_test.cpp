#include <gmock/gmock.h>

#include <numeric>

#include "dynamics/scenes.hpp"
#include "setup/grading.hpp"
#include "support/refusal.hpp"

namespace cairn::this_file {
namespace {

TEST(Grading, GivesEachSizeItsShareByCountOrByMassAlsoAmongTheFirstFew) {
  Grading grading{{1, 2, 2, 3}, {0, 0.3, 0.8, 1}};
  const auto share_below = [](std::span<const double> sizes, double limit, double power) {
    double below = 0;
    double all = 0;
    for (const double size : sizes) {
      all += std::pow(size, power);
      if (size < limit) below += std::pow(size, power);
    }
    return below / all;
  };
  for (const auto [limit, share] :
       {std::array{1.5, 0.15}, {1.999, 0.3}, {2.001, 0.8}, {2.5, 0.9}}) {
    grading.measure = Grading::Measure::count;
    const std::vector<double> sizes = graded_sizes(grading, 1000);
    EXPECT_NEAR(share_below(sizes, limit, 0), share, 0.002);
    EXPECT_NEAR(share_below(std::span(sizes).first(100), limit, 0), share, 0.03);
    grading.measure = Grading::Measure::mass;
    EXPECT_NEAR(share_below(graded_sizes(grading, 1000), limit, 3), share, 0.005);
  }
}

TEST(Grading, APourHasTheSizesAndTheirMasses) {
  Model model = empty_world();
  model.groups = {ball("grains", {})};
  model.groups[0].pour = {4, {0, 0, 0}, {1, 1, 1}, 0, {.sizes{1, 2}}};
  std::vector<double> radii;
  for (const BodyState& grain : all_bodies(Simulation(model))) {
    radii.push_back(grain.radius / 0.05);
    EXPECT_NEAR(grain.mass, 4000 * std::numbers::pi / 3 * std::pow(grain.radius, 3), 1e-12);
  }
  std::ranges::sort(radii);
  EXPECT_THAT(radii, testing::Pointwise(testing::DoubleNear(1e-12), {1.125, 1.375, 1.625, 1.875}));
}

/// Three balls of different sizes stand on a gate at z = 0, which opens at t = 0.02.
Model balls_on_a_gate() {
  Model model = empty_world();
  model.time.step = 4e-3;
  model.groups = {plane("gate"), ball("balls", {})};
  model.groups[0].until = 0.02;
  model.groups[1].placements = std::make_shared<const std::vector<Placement>>(
      std::vector<Placement>{{.centre{0, 0, 0.01}, .radius = 0.01},
                             {.centre{0.2, 0, 0.02}, .scale = 0.4},
                             {.centre{0.4, 0, 0.05}}});
  return model;
}

TEST(Gate, HoldsUntilItsTimeAndThenLetsFall) {
  Simulation simulation(balls_on_a_gate());
  EXPECT_NEAR(run_to(simulation, 0.02)[1].centre[2], 0.02, 1e-7);
  EXPECT_NEAR(run_to(simulation, 0.12)[1].centre[2], 0.02 - scene_gravity * 0.1 * 0.1 / 2, 1e-7);
  EXPECT_LT(simulation.statistics().penetration_max, 1e-7);
}

TEST(Flows, AGaugeCountsWhatCrossesAndAThinSinkRemovesItToTheLastBody) {
  Model model = balls_on_a_gate();
  model.gauges = {{.name = "all", .normal{0, 0, -1}},
                  {.name = "disc", .point{0.2, 0, 0}, .normal{0, 0, 2}, .radius = 0.1}};
  model.sinks = {{.name = "drain", .lower{-1, -1, -0.0301}, .upper{1, 1, -0.03}}};
  model.parallel.rebalance = Rebalance::every_step;
  Simulation simulation(model);
  const std::vector<BodyState> balls = all_bodies(simulation);

  // They reach the plane at t = 0.065, 0.083 and 0.12, and the sink at 0.109, 0.12 and 0.146.
  simulation.run_until(0.1);
  EXPECT_EQ(simulation.gauges()[0].bodies, 2);
  EXPECT_DOUBLE_EQ(simulation.gauges()[0].mass, balls[0].mass + balls[1].mass);
  EXPECT_EQ(simulation.sinks()[0].bodies, 0);
  simulation.run_until(0.132);
  EXPECT_EQ(simulation.sinks()[0].bodies, 2);
  EXPECT_DOUBLE_EQ(simulation.groups()[1].mass, balls[2].mass);
  simulation.run_until(0.16);
  EXPECT_EQ(simulation.statistics().bodies, 0);
  EXPECT_DOUBLE_EQ(simulation.sinks()[0].mass, simulation.gauges()[0].mass);
  EXPECT_DOUBLE_EQ(simulation.gauges()[1].mass, -balls[1].mass);
}

TEST(Placements, FollowTheGroupsRotationPositionAndArray) {
  Model model = empty_world();
  model.groups = {body("bricks", Kinematics::rigid, BoxShape{{0.2, 0.1, 0.1}}, {0, 0, 5})};
  model.groups[0].rotation = {0, 0, 90};
  model.groups[0].array = {{1, 1, 2}, {0, 0, 1}};
  model.groups[0].placements = std::make_shared<const std::vector<Placement>>(
      1, Placement{.centre{1, 0, 0}, .rotation{0, 1, 0, 0}, .velocity{2, 0, 0}, .scale = 2});
  const BodyState upper = all_bodies(Simulation(model))[1];
  EXPECT_TRUE(is_near(upper.centre, {0, 1, 6}, 1e-14));
  EXPECT_TRUE(is_near(upper.velocity, {0, 2, 0}, 1e-14));
  EXPECT_NEAR(upper.mass, 16, 1e-12);
  EXPECT_TRUE(is_near(quaternion_rotation(upper.orientation) * Vec3{1, 2, 3}, {2, 1, -3}, 1e-14));
}

TEST(Placements, InTwoUnitsAreRefusedBeforeTheSearch) {
  Model model = balls_on_a_gate();
  std::vector<Placement> crowd(100, {.radius = 5});
  for (int b = 0; b < 100; ++b) crowd[b].centre = {0.01 * b, 0, 10};
  model.groups[1].placements = std::make_shared<const std::vector<Placement>>(crowd);
  EXPECT_THAT(refusal([&] { const Simulation simulation(model); }),
              testing::HasSubstr("in one unit"));
}

/// Spheres of several sizes spin and slide in a corner, on top of each other.
Model sphere_pile() {
  Model model = empty_world();
  model.time.step = 2e-3;
  model.groups = {plane("floor"), plane("wall", {1, 0, 0}), ball("grains", {})};
  Random random(3);
  std::vector<Placement> places;
  const Lattice lattice{{3, 3, 3}, {0.1, 0.1, 0.1}};
  places.reserve(lattice.size());
  for (int b = 0; b < lattice.size(); ++b) {
    places.push_back({.centre = lattice.offset(b) + Vec3{0.05, 0, 0.05},
                      .velocity = 0.3 * random.vector(),
                      .angular_velocity = 5 * random.vector(),
                      .scale = random.between(0.995, 1)});
  }
  model.groups[2].placements = std::make_shared<const std::vector<Placement>>(places);
  return model;
}

TEST(SphereSweeps, GiveTheVelocitiesOfPlainSweepsAfterAFewAndAtTheEnd) {
  for (const int sweeps : {1, 3000}) {
    for (const FrictionModel friction : {FrictionModel::coulomb, FrictionModel::convex}) {
      Model model = sphere_pile();
      model.solver = {.method = SolverMethod::sor,
                      .tolerance = 1e-16,
                      .maximum_iterations = sweeps,
                      .model = friction,
                      .sor{.omega = 1.2, .lambda = 0.9, .symmetric = true}};
      Simulation quick(model);
      // One body of another shape, far away, makes the sweeps go contact by contact.
      model.groups.push_back(
          body("egg", Kinematics::rigid, EllipsoidShape{{0.05, 0.04, 0.03}}, {0.1, 0.1, 5}));
      Simulation plain(model);
      if (sweeps == 1 && Communicator().size() > 1) continue;  // the egg moves the cuts
      EXPECT_EQ(quick.step().converged, sweeps > 1);
      plain.step();
      const auto found = all_bodies(quick);
      const auto expected = all_bodies(plain);
      for (std::size_t b = 0; b < found.size(); ++b) {
        EXPECT_TRUE(is_near(found[b].velocity, expected[b].velocity, 1e-7));
        EXPECT_TRUE(is_near(found[b].angular_velocity, expected[b].angular_velocity, 1e-5));
      }
    }
  }
}

TEST(SphereSweeps, RemoveTheOverlapOfAHardImpactAlsoWhereArraysTakeTurnsInMemory) {
  if (Communicator().size() > 1) GTEST_SKIP() << "no rank would have that many contacts";
  Model model = empty_world();
  model.time.step = 1e-3;
  model.groups = {plane("floor"), ball("grains", {0, 0, 0.05})};
  model.groups[1].array = {{68, 68, 20}, {0.1, 0.1, 0.1}};
  model.groups[1].velocity = {0, 0, -2};
  model.solver = {.method = SolverMethod::sor, .maximum_iterations = 3};
  Simulation simulation(model);
  EXPECT_GT(simulation.step().contacts, 1 << 18);
  EXPECT_GT(simulation.statistics().matvecs, 20);  // several rounds of separation
  EXPECT_LT(simulation.step().penetration, 1e-3);  // half of a step's travel
}

TEST(OwnReach, AFastSphereAmongManyStillHitsAndWidensNoOtherGap) {
  Model model = empty_world();
  model.gravity = {};
  model.time.step = 0.01;
  model.groups = {ball("cloud", {}), ball("shot", {-0.35, 0, 0})};
  model.groups[0].array = {{10, 10, 10}, {0.3, 0.13, 0.13}};
  model.groups[1].velocity = {10, 0, 0};
  Simulation simulation(model);
  for (int step = 0; step < 3; ++step) {
    const StepReport report = simulation.step();
    // A rank does not know its ghosts' speeds, and so keeps their pairs.
    EXPECT_LT(report.contacts, Communicator().size() == 1 ? 10 : 1000);
    EXPECT_LT(report.penetration, 1e-5);
  }
  EXPECT_NEAR(simulation.groups()[1].velocity[0], 5, 0.01);
}

}  // namespace
}  // namespace cairn::this_file
