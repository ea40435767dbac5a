#include "body/obstacles/obstacle.hpp"

#include <gtest/gtest.h>

#include <numbers>

#include "support/vectors.hpp"

namespace cairn::this_file {
namespace {

using std::numbers::pi;

Obstacle after_one_second(const Drive& drive) {
  Obstacle obstacle(0, nullptr, {.shift = {1, 0, 0}}, std::make_shared<Drive>(drive));
  for (int step = 1; step <= 100; ++step) obstacle.begin_step(StepContext::uniform(step, 0.01, {}));
  return obstacle;
}

TEST(Obstacle, FollowsADisplacementAVelocityOrAnAcceleration) {
  const double omega = 2 * pi * 0.3;
  const Vec3 direction{0, 2, 0};
  const auto moved = [&](Drive::Quantity quantity, double amplitude) {
    return after_one_second({{SineWave{amplitude, 0.3}}, quantity, direction});
  };
  const auto expect = [&](const Obstacle& obstacle, double distance, double speed) {
    EXPECT_TRUE(is_near(obstacle.position(), Vec3{1, 0, 0} + distance * direction, 1e-13));
    EXPECT_TRUE(is_near(obstacle.velocity(), speed * direction, 1e-13));
  };
  using enum Drive::Quantity;
  expect(moved(displacement, 1), std::sin(omega), omega * std::cos(omega));
  expect(moved(velocity, omega), 1 - std::cos(omega), omega * std::sin(omega));
  expect(moved(acceleration, omega), 1 - std::sin(omega) / omega, 1 - std::cos(omega));
}

TEST(Obstacle, AddsAShiftOfEachKindAndIntegratesARecordExactly) {
  using enum Drive::Quantity;
  // A triangle of area 0.6, whose corners fall inside steps, and its centroid in time.
  const TableWave pulse{{0.103, 0.217, 0.503}, {0, 3, 0}, false};
  const double centroid = (0.103 + 0.217 + 0.503) / 3;
  const TableWave plateau{{0.105, 0.305}, {2, 2}, false};
  const Obstacle obstacle =
      after_one_second({.components = {{{pulse}, acceleration, {1, 0, 0}},
                                       {{plateau}, velocity, {0, 1, 0}},
                                       {{TableWave{{0, 2}, {0, 8}}}, displacement, {0, 0, 1}}}});
  EXPECT_TRUE(is_near(obstacle.position(), {1 + 0.6 * (1 - centroid), 0.4, 4}, 1e-13));
  EXPECT_TRUE(is_near(obstacle.velocity(), {0.6, 0, 4}, 1e-13));
}

TEST(Obstacle, TurnsAboutItsAxis) {
  const Obstacle obstacle = after_one_second(
      {.angular_velocity = {ConstantWave{pi / 2}}, .axis = {0, 1, 0}, .origin = {0, 0, 1}});
  EXPECT_TRUE(is_near(obstacle.position(), {-1, 0, 0}, 1e-13));
  EXPECT_TRUE(is_near(obstacle.velocity(), {-pi / 2, 0, pi / 2}, 1e-13));
  const double half_step_angle = pi / 2 * 0.995;
  EXPECT_TRUE(is_near(obstacle.plane().normal,
                      {std::sin(half_step_angle), 0, std::cos(half_step_angle)}, 1e-13));
}

}  // namespace
}  // namespace cairn::this_file
