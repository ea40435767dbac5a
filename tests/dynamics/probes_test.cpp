#include <gmock/gmock.h>

#include "dynamics/loaded_scenes.hpp"

namespace cairn::this_file {
namespace {

TEST(Probes, FollowAPointOfAThrownAndSpinningBodyOfAnyKindThroughRebalances) {
  const Vec3 arm{0.03, -0.02, 0.04};
  for (const Kinematics kind :
       {Kinematics::rigid, Kinematics::pseudo_rigid, Kinematics::finite_element}) {
    Model model = empty_world();
    // The balls pass the cubes, so that ranks swap them.
    model.groups = {ball("balls", {1.5, 1, 0}),
                    body("cubes", kind, BoxShape{{0.1, 0.1, 0.1}, {2, 2, 2}}, {})};
    for (Group& group : model.groups) group.array = {{4, 1, 1}, {0.3, 0, 0}};
    model.groups[0].velocity = {-100, 0, 0};
    model.groups[1].rotation = {90, 0, 0};
    model.groups[1].velocity = {100, 0, 0};
    model.groups[1].angular_velocity = {0, 0, 5};
    model.parallel.rebalance = Rebalance::every_step;
    model.probes = {{.name = "nearest", .group = "cubes", .point = Vec3{0.6, 0, 0} + arm},
                    {.name = "centre", .group = "cubes", .body = 2},
                    {.name = "first", .group = "balls"}};
    Simulation simulation(model);
    const double t = 0.02;
    simulation.run_until(t);
    const std::vector<ProbeState> probes = simulation.probes();

    const Vec3 fall{0, 0, -scene_gravity * t * t / 2};
    const Vec3 shift = Vec3{100 * t, 0, 0} + fall;
    const double c = std::cos(5 * t);
    const double s = std::sin(5 * t);
    const Vec3 turned_arm{c * arm[0] - s * arm[1], s * arm[0] + c * arm[1], arm[2]};
    // The midpoint rule lags by (ω h)² / 48 of the turn.
    EXPECT_TRUE(is_near(probes[0].position, Vec3{0.6, 0, 0} + shift + turned_arm, 1e-8));
    EXPECT_TRUE(is_near(probes[0].displacement, shift + turned_arm - arm, 1e-8));
    EXPECT_TRUE(is_near(probes[0].velocity,
                        Vec3{100, 0, -scene_gravity * t} + cross({0, 0, 5}, turned_arm), 1e-5));
    EXPECT_NEAR(probes[0].rotation[3], std::sin(5 * t / 2), 1e-7);
    EXPECT_TRUE(is_near(probes[1].position, Vec3{0.6, 0, 0} + shift, 1e-12));
    EXPECT_TRUE(is_near(probes[1].angular_velocity, {0, 0, 5}, 1e-6));
    EXPECT_TRUE(is_near(probes[2].displacement, Vec3{-100 * t, 0, 0} + fall, 1e-12));
  }
}

TEST(Probes, GiveTheDisplacementAndTheStressAtAPointOfAHangingBar) {
  Model model = calm_block();
  model.gravity = {0, 0, -scene_gravity};
  model.materials["stone"].poisson_ratio = 0;
  model.groups[0].shape = BoxShape{{0.1, 0.1, 0.1}, {1, 1, 2}, ElementType::hex20};
  model.loads = {fixed("zmax")};
  model.probes = {{.name = "inside", .group = "block", .point = Vec3{0.01, 0.02, -0.025}}};
  Simulation simulation(model);
  simulation.run_until(0.005);
  const ProbeState probe = simulation.probes()[0];
  // At the depth s, σ = ρ g (L − s) and u = ρ g (L s − s² / 2) / E, which the elements hold
  // exactly.
  const double sag = 1000 * scene_gravity * (0.1 * 0.075 - 0.075 * 0.075 / 2) / 1e9;
  EXPECT_TRUE(is_near(probe.displacement, {0, 0, -sag}, 1e-5 * sag));
  EXPECT_NEAR(probe.stress[2][2], 1000 * scene_gravity * 0.025, 0.01);
}

TEST(Probes, AreEmptyBeforeTheirBodyIsPouredAndAfterItIsRemoved) {
  Model model = empty_world();
  model.time.step = 2e-3;
  model.groups = {ball("balls", {})};
  model.groups[0].velocity = {0, 0, -10};
  model.groups[0].pour = Pour{2, {0, 0, 0}, {0.12, 0.12, 0.12}};
  model.sinks = {{.name = "drain", .lower{-1, -1, -2}, .upper{1, 1, -0.5}}};
  model.probes = {{.name = "second", .group = "balls", .body = 1}};
  Simulation simulation(model);
  for (const auto& [time, is_there] : {std::pair(0.01, false), {0.04, true}, {0.12, false}}) {
    simulation.run_until(time);
    EXPECT_EQ(simulation.probes()[0].mass > 0, is_there) << time;
  }
}

TEST(Probes, TakeTheBodyThatHoldsThePointThoughAnotherCentreIsNearer) {
  // Two slanted planks, of which the second lies beside the end of the first.
  const Vec3 along = Vec3{1, 1, 0} / std::sqrt(2.0);
  const Vec3 second{0.5, 0, 0};
  for (const Kinematics kind : {Kinematics::rigid, Kinematics::finite_element}) {
    Model model = empty_world();
    model.gravity = {};
    model.groups = {body("planks", kind, BoxShape{{1, 0.1, 0.1}, {2, 1, 1}}, {})};
    model.groups[0].rotation = {0, 0, 45};
    model.groups[0].array = {{2, 1, 1}, second};
    model.groups[0].angular_velocity = {0, 0, 1};
    model.probes = {{.name = "first", .group = "planks", .point = 0.45 * along},
                    {.name = "second", .group = "planks", .point = second - 0.45 * along}};
    const std::vector<ProbeState> probes = Simulation(model).probes();
    // Each turns about its own centre.
    EXPECT_TRUE(is_near(probes[0].velocity, cross({0, 0, 1}, 0.45 * along), 1e-12));
    EXPECT_TRUE(is_near(probes[1].velocity, cross({0, 0, 1}, -0.45 * along), 1e-12));
  }
}

TEST(Probes, APointThatIsOnNoBodyIsRefused) {
  Model model = three_cubes();
  model.probes = {{.name = "top", .group = "stack", .point = Vec3{0, 0, 300}}};
  EXPECT_THAT([&] { Simulation{model}; },
              testing::ThrowsMessage<InputError>(testing::HasSubstr(
                  "Probes/top/Point: {0, 0, 300} is outside the group's body 2, the nearest")));
}

}  // namespace
}  // namespace cairn::this_file
