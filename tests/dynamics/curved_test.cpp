#include <gtest/gtest.h>

#include "dynamics/rings.hpp"

namespace cairn::this_file {
namespace {

/// A tube of radii 0.05 and 0.1 along y, under a gravity that is tilted by 10° towards +x.
Model tube_on_a_slope(Kinematics kinematics, ElementType type, int around) {
  Model model = empty_world();
  model.time.step = 2e-3;
  model.contact.friction = 0.6;
  const double slope = std::numbers::pi / 18;
  model.gravity = {scene_gravity * std::sin(slope), 0, -scene_gravity * std::cos(slope)};
  model.groups = {
      body("tube", kinematics, ring(0.05, 0.1, 0.1, {1, around, 1}, type), {0, 0, 0.1})};
  model.groups[0].rotation = {90, 0, 0};
  return model;
}

/// Without slip, a = g sin θ / (1 + I / m R²), and I = m (r² + R²) / 2. It rolls over two elements
/// or more, at each of which a polygon would lose speed.
void expect_to_roll_freely(const Model& model) {
  constexpr double time = 0.5;
  Simulation simulation(model);
  const double speed = model.gravity[0] * time / (1 + (0.25 + 1) / 2);
  EXPECT_NEAR(run_to(simulation, time)[0].velocity[0], speed, 0.01 * speed);
  EXPECT_LT(simulation.statistics().penetration_max, 5e-5);  // the flush tolerance
}

TEST(CurvedSurfaces, ATubeRollsDownAPlaneAsACircleDoes) {
  using enum Kinematics;
  for (const auto& [kinematics, type] : {std::pair{finite_element, ElementType::hex20},
                                         {finite_element, ElementType::tet10},
                                         {rigid, ElementType::hex20},
                                         {pseudo_rigid, ElementType::tet10}}) {
    SCOPED_TRACE(testing::Message() << static_cast<int>(kinematics) << static_cast<int>(type));
    Model model = tube_on_a_slope(kinematics, type, 16);
    model.groups.push_back(plane("floor"));
    expect_to_roll_freely(model);
  }
}

TEST(CurvedSurfaces, ATubeRollsOnANarrowRailAndOnAMeshedSlab) {
  for (const Kinematics kinematics : {Kinematics::finite_element, Kinematics::rigid}) {
    Model railed = tube_on_a_slope(kinematics, ElementType::hex20, 16);
    railed.groups.push_back(obstacle("rail", BoxShape{{1, 0.04, 0.1}}, {0, 0, -0.05}));
    expect_to_roll_freely(railed);

    Model meshed = tube_on_a_slope(kinematics, ElementType::hex20, 16);
    meshed.groups.push_back(body("slab", Kinematics::finite_element,
                                 BoxShape{{0.4, 0.13, 0.02}, {16, 5, 1}}, {0.1, 0, -0.01}));
    meshed.loads = {{.name = "bed", .group = "slab", .side_set = "zmin"}};
    expect_to_roll_freely(meshed);
  }
}

TEST(CurvedSurfaces, APinKeepsItsSpinInAFrictionlessBearing) {
  for (const Kinematics kinematics : {Kinematics::finite_element, Kinematics::rigid}) {
    Model model = empty_world();
    model.gravity = {0, -scene_gravity, 0};
    model.time.step = 1e-3;
    model.contact.friction = 0;
    const bool is_rigid = kinematics == Kinematics::rigid;
    model.groups = {body("pin", kinematics, ring(0.01, 0.03, 0.04, {1, 14, 1}), {0, -1e-4, 0}),
                    body("bearing", is_rigid ? Kinematics::obstacle : kinematics,
                         ring(0.0301, 0.05, 0.05, {1, 18, 1}), {})};
    model.groups[0].angular_velocity = {0, 0, 10};
    if (!is_rigid) model.loads = {{.name = "housing", .group = "bearing", .side_set = "xmax"}};
    Simulation simulation(model);
    EXPECT_NEAR(run_to(simulation, 0.15)[0].angular_velocity[2], 10, 0.1) << is_rigid;
  }
}

TEST(CurvedSurfaces, ABallSwingsInAQuadraticBoreWithoutLoss) {
  Model model = empty_world();
  model.gravity = {0, -scene_gravity, 0};
  model.contact.friction = 1;
  constexpr double path = 0.25;  // the radius of the centre's circle
  model.groups = {ball("ball", {path * std::sin(0.8), -path * std::cos(0.8), 0}),
                  obstacle("bore", ring(0.3, 0.35, 0.2, {1, 24, 1}))};
  Simulation simulation(model);
  double fastest = 0;
  while (simulation.time() < 0.35) {
    simulation.step();
    fastest = std::max(fastest, norm(simulation.groups()[0].velocity));
  }
  // A ball that rolls has the kinetic energy 7 m v² / 10.
  const double speed = std::sqrt(scene_gravity * path * (1 - std::cos(0.8)) / 0.7);
  EXPECT_NEAR(fastest, speed, 0.003 * speed);
}

TEST(CurvedSurfaces, CrossedTubesTouchAtOnePointWhereverTheirNodesAre) {
  for (const double twist : {0.0, 0.11, 0.23}) {
    Model model = empty_world();
    model.gravity = {0, -scene_gravity, 0};
    model.groups = {
        body("upper", Kinematics::rigid, ring(0.05, 0.1, 0.3, {1, 16, 2}), {0, 0.2, 0.021}),
        obstacle("lower", ring(0.05, 0.1, 0.3, {1, 20, 3}), {0.013, 0, 0.021})};
    model.groups[0].rotation = {0, 0, twist * 180 / std::numbers::pi};
    model.groups[1].rotation = {0, 90, 0};
    Simulation simulation(model);
    // A parabola through three points of a circle misses it by R θ⁴ / 512, here 5e-6. The chords
    // would by 5e-4.
    EXPECT_NEAR(run_to(simulation, 0.02)[0].centre[1], 0.2, 1e-5) << twist;
  }
}

}  // namespace
}  // namespace cairn::this_file
