#include <gtest/gtest.h>

#include <numbers>

#include "dynamics/scenes.hpp"

namespace cairn::this_file {
namespace {

constexpr double radius = 0.05;
constexpr double ball_mass = 1000 * 4 * std::numbers::pi / 3 * radius * radius * radius;

/// The height of the centre of the last group at the top of its first rebound.
double first_rebound(Simulation& simulation) {
  while (simulation.groups().back().velocity[2] <= 0 && simulation.time() < 2) simulation.step();
  while (simulation.groups().back().velocity[2] > 0) simulation.step();
  return simulation.groups().back().centre[2];
}

/// A square floor at z = 0, of 2 × 20 × 20 triangles.
Shape tiled_floor() {
  auto triangles = std::make_shared<std::vector<Triangle>>();
  for (int i = -10; i < 10; ++i) {
    for (int j = -10; j < 10; ++j) {
      const auto at = [&](int di, int dj) { return 0.1 * Vec3{1.0 * (i + di), 1.0 * (j + dj), 0}; };
      triangles->push_back({at(0, 0), at(1, 0), at(1, 1)});
      triangles->push_back({at(0, 0), at(0, 1), at(1, 1)});
    }
  }
  return SurfaceShape{triangles};
}

TEST(Balls, LaunchedWithoutSpinEndRollingAtFiveSevenths) {
  for (const Kinematics kinematics : {Kinematics::rigid, Kinematics::pseudo_rigid}) {
    Model model = empty_world();
    model.groups = {plane("floor"), ball("ball", {0, 0, radius})};
    model.groups[1].kinematics = kinematics;
    const Vec3 launch{1.2, 1.6, 0};
    model.groups[1].velocity = launch;
    Simulation simulation(model);
    const BodyState rolling = run_to(simulation, 1)[0];  // it slips for 2 v / (7 μ g) = 0.19
    EXPECT_TRUE(is_near(rolling.velocity, 5.0 / 7 * launch, 1e-4));
    EXPECT_TRUE(is_near(cross(rolling.angular_velocity, {0, 0, radius}), rolling.velocity, 1e-4));
    EXPECT_NEAR(rolling.centre[2], radius, 1e-6);
  }
}

TEST(Balls, RiseToTheSquareOfTheRestitutionAndThenRest) {
  for (const double e : {0.3, 0.5, 0.8}) {
    for (const double height : {0.2, 1.0}) {
      Model model = empty_world();
      model.time.step = 1e-3;
      model.contact.restitution = e;
      model.groups = {plane("floor"), ball("ball", {0, 0, radius + height})};
      Simulation simulation(model);
      EXPECT_NEAR((first_rebound(simulation) - radius) / (e * e * height), 1, 1e-3);

      // The rebounds form a geometric series.
      simulation.run_until(std::sqrt(2 * height / scene_gravity) * (1 + e) / (1 - e) + 0.02);
      for (int step = 0; step < 100; ++step) {
        simulation.step();
        const GroupState ball = simulation.groups()[1];
        ASSERT_TRUE(is_near(ball.velocity, {}, 1e-9)) << "e " << e << ", height " << height;
        ASSERT_NEAR(ball.centre[2], radius, 1e-9);
      }
    }
  }
}

TEST(Balls, ReboundFromABodyAtRestAsFromTheFloorAndByTheirPairsLaw) {
  Model model = empty_world();
  model.time.step = 1e-3;
  model.contact.pairs = {{"bouncy", {"ball", "anvil"}, {}, 0.5}};
  model.groups = {plane("floor"),
                  body("anvil", Kinematics::rigid, BoxShape{{1, 1, 1}}, {0, 0, 0.5}),
                  ball("ball", {0, 0, 1.5 + radius})};
  Simulation simulation(model);
  EXPECT_NEAR((first_rebound(simulation) - 1 - radius) / (0.25 * 0.5), 1, 1e-3);
}

TEST(Balls, CollideByNewtonsLaw) {
  for (const double e : {0.0, 0.6, 1.0}) {
    Model model = empty_world();
    model.gravity = {};
    model.contact.restitution = e;
    model.groups = {ball("light", {}),
                    body("heavy", Kinematics::rigid, SphereShape{0.1}, {0.2003, 0, 0})};
    model.groups[0].velocity = {3, 0, 0};
    Simulation simulation(model);
    const auto bodies = run_to(simulation, 0.05);
    EXPECT_NEAR(bodies[0].velocity[0], 3 * (1 - 8 * e) / 9, 1e-3);  // the masses are 1 : 8
    EXPECT_NEAR(bodies[1].velocity[0], 3 * (1 + e) / 9, 1e-3);
  }
}

TEST(Balls, KeepTheirEnergyThroughElasticImpactsInAClosedBox) {
  Model model = empty_world();
  model.contact = {.friction = 0, .restitution = 1};
  model.groups = {ball("balls", {}),
                  plane("floor"),
                  plane("west", {1, 0, 0}),
                  plane("south", {0, 1, 0}),
                  plane("east", {-1, 0, 0}, {0.3, 0, 0}),
                  plane("north", {0, -1, 0}, {0, 0.3, 0})};
  model.groups[0].pour = Pour{12, {0, 0, 0}, {0.3, 0.3, 0.5}, 1};
  Simulation simulation(model);
  const double start = total(simulation.energies());
  while (simulation.time() < 2) {
    simulation.step();
    ASSERT_NEAR(total(simulation.energies()) / start, 1, 0.01) << "at " << simulation.time();
  }
}

TEST(Balls, PassTheirMomentumDownARowWithSmallGaps) {
  Model model = empty_world();
  model.gravity = {};
  model.contact.restitution = 1;
  model.groups = {ball("striker", {-0.11, 0, 0}), ball("row", {})};
  model.groups[0].velocity = {1, 0, 0};
  model.groups[1].array = {{4, 1, 1}, {0.1002, 0, 0}};  // the gaps are under half a step's travel
  Simulation simulation(model);
  const auto balls = run_to(simulation, 0.03);
  for (int b = 0; b < 5; ++b) EXPECT_NEAR(balls[b].velocity[0], b == 4 ? 1 : 0, 1e-3) << b;
}

TEST(Balls, MissOrGlanceOffEachOtherAsTheirPathsSay) {
  // They travel a tenth of a radius in a step.
  for (const double offset : {0.10002, 0.0995, 0.095}) {
    Model model = empty_world();
    model.gravity = {};
    model.contact = {.friction = 0, .restitution = 0.9};
    model.groups = {ball("passer", {-0.1013, offset, 0}), ball("struck", {})};
    model.groups[0].velocity = {10, 0, 0};
    Simulation simulation(model);
    const double cosine = std::sqrt(std::max(0.0, 1 - offset * offset / 0.01));
    const double speed = 1.9 / 2 * 10 * cosine;
    EXPECT_NEAR(norm(run_to(simulation, 0.02)[1].velocity), speed, 0.02 * speed) << offset;
  }
}

TEST(Balls, PairsGiveEachGroupItsOwnFriction) {
  Model model = empty_world();
  model.contact.pairs = {{"ice", {"floor", "skater"}, 0.0, {}}};
  model.groups = {plane("floor"), ball("skater", {0, 0, radius}), ball("roller", {0, 1, radius})};
  model.groups[1].velocity = model.groups[2].velocity = {1.4, 0, 0};
  Simulation simulation(model);
  const auto bodies = run_to(simulation, 0.3);
  EXPECT_NEAR(bodies[0].velocity[0], 1.4, 1e-9);
  EXPECT_NEAR(bodies[1].velocity[0], 1.0, 1e-4);
}

TEST(Balls, RollOverSeamsWithoutABumpOrADoubledForce) {
  Group slabs = obstacle("floor", BoxShape{{0.1, 0.1, 0.1}}, {-0.95, -0.95, -0.05});
  slabs.array = {{20, 20, 1}, {0.1, 0.1, 0}};
  for (const Group& floor : {obstacle("floor", tiled_floor()), slabs}) {
    // Along a seam, through the vertices, and askew.
    for (const Vec3& velocity : {Vec3{2, 0, 0}, Vec3{1.5, 1.5, 0}, Vec3{-1.9, 0.7, 0}}) {
      Model model = empty_world();
      model.groups = {floor, ball("ball", {0, 0, radius})};
      model.groups[1].velocity = velocity;
      model.groups[1].angular_velocity = cross({0, 0, 1 / radius}, velocity);
      Simulation simulation(model);
      while (simulation.time() < 0.25) {
        ASSERT_EQ(simulation.step().contacts, 1) << velocity << " at " << simulation.time();
        const GroupState ball = simulation.groups()[1];
        ASSERT_TRUE(is_near(ball.force, {0, 0, ball_mass * scene_gravity},
                            1e-3 * ball_mass * scene_gravity));
        ASSERT_TRUE(is_near(ball.velocity, velocity, 1e-5));
      }
    }
  }
}

TEST(Balls, RollOnATurntableInCirclesAtTwoSeventhsOfItsRate) {
  Model model = empty_world();
  model.signals["turn"] = {ConstantWave{7}};
  model.groups = {obstacle("table", tiled_floor()), ball("ball", {0, 0, radius})};
  model.groups[0].motion = {.axis = {0, 0, 1}, .angular_velocity = "turn"};
  model.groups[1].velocity = {0.2, 0, 0};
  model.groups[1].angular_velocity = {0, 0.2 / radius, 0};
  Simulation simulation(model);
  // Half a turn of a circle whose radius is 0.2 / 2.
  EXPECT_TRUE(is_near(run_to(simulation, std::numbers::pi / 2)[0].centre, {0, 0.2, radius}, 1e-3));
}

TEST(Balls, SlideOffASmoothSphereAtTwoThirdsOfTheHeight) {
  Model model = empty_world();
  model.time.step = 1e-4;
  model.contact.friction = 0;
  const double start = 0.1;  // radians from the top
  model.groups = {obstacle("dome", SphereShape{0.95}),
                  ball("ball", {std::sin(start), 0, std::cos(start)})};
  Simulation simulation(model);
  simulation.step();
  while (simulation.groups()[1].force != Vec3{}) simulation.step();
  EXPECT_NEAR(simulation.groups()[1].centre[2], 2 * std::cos(start) / 3, 2e-3);
}

TEST(Balls, RestInAPipeOnTheTwoFacetsOfAValley) {
  Model model = empty_world();
  model.contact.friction = 0;
  const double half_angle = std::numbers::pi / 8;
  const double rest = -0.5 + radius / std::cos(half_angle);
  model.groups = {obstacle("pipe", PipeShape{0.5, 0.05, 1, 8}), ball("ball", {0, 0, rest + 0.02})};
  model.groups[0].rotation = {90, 0, 0};
  Simulation simulation(model);
  EXPECT_TRUE(is_near(run_to(simulation, 0.2)[0].centre, {0, 0, rest}, 1e-8));
  EXPECT_EQ(simulation.step().contacts, 2);
}

}  // namespace
}  // namespace cairn::this_file
