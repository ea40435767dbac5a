#include <gtest/gtest.h>

#include <numbers>

#include "dynamics/incline.hpp"

namespace cairn::this_file {
namespace {

constexpr double sphere_mass = 1000 * 4 * std::numbers::pi / 3 * 0.05 * 0.05 * 0.05;

Model ball_on_springs(const PenaltySettings& penalty) {
  Model model = empty_world();
  model.solver = {.method = SolverMethod::penalty, .penalty = penalty};
  model.groups = {plane("floor"), ball("ball", {0, 0, 0.05})};
  return model;
}

TEST(Penalty, EachBallOfAColumnSinksByItsLoadOverTheStiffness) {
  Model model = ball_on_springs({.spring = 1e5, .dashpot = 400});
  model.groups[1].array = {{1, 1, 3}, {0, 0, 0.1}};
  Simulation simulation(model);
  const auto balls = run_to(simulation, 0.3);
  const double unit = sphere_mass * scene_gravity / 1e5;
  EXPECT_NEAR(0.05 - balls[0].centre[2], 3 * unit, 1e-4 * unit);
  EXPECT_NEAR(0.1 - (balls[1].centre[2] - balls[0].centre[2]), 2 * unit, 1e-4 * unit);
  EXPECT_NEAR(0.1 - (balls[2].centre[2] - balls[1].centre[2]), unit, 1e-4 * unit);
}

TEST(Penalty, TheOverlapFollowsHertzsPower) {
  Simulation simulation(ball_on_springs({.spring = 1e6, .dashpot = 200, .hertz_power = 1.5}));
  const double overlap = std::pow(sphere_mass * scene_gravity / 1e6, 1 / 1.5);
  // The law is linearised h² g / 4 from the overlap, which is 0.2% of it.
  EXPECT_NEAR(0.05 - run_to(simulation, 0.3)[0].centre[2], overlap, 1e-4 * overlap);
}

TEST(Penalty, ASpringWithoutADashpotReturnsTheSpeedAfterHalfItsPeriod) {
  Model model = ball_on_springs({.spring = 1e4});
  model.gravity = {};
  model.groups[1].velocity = {0, 0, -0.1};
  Simulation simulation(model);
  const double half_period = std::numbers::pi * std::sqrt(sphere_mass / 1e4);
  const BodyState after = run_to(simulation, 0.05)[0];
  EXPECT_NEAR(after.velocity[2], 0.1, 1e-3);
  EXPECT_NEAR(after.centre[2] - 0.05, 0.1 * (0.05 - half_period), 0.1 * model.time.step);
}

TEST(Penalty, ABondHoldsUpToItsCohesion) {
  for (const double load : {0.95, 1.05}) {
    // The dashpot is above critical, so the pull does not overshoot the weight by much.
    Model model = ball_on_springs({.spring = 1e4, .dashpot = 800});
    model.gravity = {0, 0, scene_gravity};
    model.contact.cohesion = sphere_mass * scene_gravity / load;
    Simulation simulation(model);
    const double stretch = run_to(simulation, 0.8)[0].centre[2] - 0.05;
    if (load < 1) {
      EXPECT_NEAR(stretch, sphere_mass * scene_gravity / 1e4, 1e-7);
    } else {
      EXPECT_NEAR(stretch, scene_gravity * 0.8 * 0.8 / 2, 0.1);
    }
  }
}

TEST(Penalty, ACubeSlidesDownASlopeByCoulombsLaw) {
  Incline incline(30, 22.5);
  incline.model.solver = {.method = SolverMethod::penalty, .penalty{.spring = 1e6, .dashpot = 500}};
  Simulation simulation(incline.model);
  const double expected = scene_gravity * (std::sin(30 * degree) - 0.3 * std::cos(30 * degree));
  const Vec3 early = run_to(simulation, 0.05)[0].velocity;
  const Vec3 late = run_to(simulation, 0.15)[0].velocity;
  EXPECT_TRUE(is_near((late - early) / 0.1, expected * incline.downhill, 0.01 * expected));
}

}  // namespace
}  // namespace cairn::this_file
