#include <gmock/gmock.h>

#include <numbers>

#include "core/error.hpp"
#include "dynamics/scenes.hpp"

namespace cairn::this_file {
namespace {

/// A prism along y whose lowest edge is the y axis. Its flanks rise to `rise` at x = ±`half_width`.
ConvexShape wedge(double half_width, double rise, double top, double half_length) {
  ConvexShape shape;
  for (const double y : {-half_length, half_length}) {
    shape.vertices.emplace_back(0, y, 0);
    for (const double x : {-half_width, half_width}) {
      shape.vertices.insert(shape.vertices.end(), {{x, y, rise}, {x, y, top}});
    }
  }
  return shape;
}

TEST(Sinking, AKeelRestsOnAMeshedSlabHoweverBluntItIs) {
  for (const double rise : {0.0003, 0.002, 0.009, 0.02}) {
    for (const double x : {0.0, 0.02, 0.05}) {
      Model model = empty_world();
      model.time.step = 1e-3;
      model.materials["stone"].young_modulus = 3e10;
      model.groups = {
          body("keel", Kinematics::rigid, wedge(0.05, rise, 0.03, 0.07), {x, 0.01, 0.102}),
          body("slab", Kinematics::finite_element, BoxShape{{0.4, 0.4, 0.1}, {4, 4, 1}},
               {0, 0, 0.05}),
          plane("floor")};
      model.probes = {{.name = "edge", .group = "keel", .point = Vec3{x, 0.01, 0.102}}};
      Simulation simulation(model);
      run_to(simulation, 0.05);
      // The keel's flush tolerance is about 2e-5.
      EXPECT_NEAR(simulation.probes()[0].position[2], 0.1, 2e-5) << rise << ' ' << x;
    }
  }
}

TEST(Sinking, ACubeCrossesTheValleysOfATurningPipe) {
  Model model = empty_world();
  model.time.step = 1e-3;
  model.contact.friction = 0.5;
  model.signals["spin"] = {ConstantWave{2}};
  model.groups = {
      body("cube", Kinematics::finite_element, BoxShape{{0.06, 0.06, 0.06}}, {0, 0, -0.25}),
      obstacle("pipe", PipeShape{0.3, 0.02, 1, 16})};
  model.groups[1].rotation = {90, 0, 0};
  model.groups[1].motion = {.axis = {0, 1, 0}, .angular_velocity = "spin"};
  Simulation simulation(model);
  // The corners against the planes of the facets, which stand at R cos(π / 16) from the axis.
  double deepest = 0;
  while (simulation.time() < 0.8) {
    simulation.step();
    for (const Vec3& x : simulation.fields().mesh.nodes) {
      for (int k = 0; k < 16; ++k) {
        const double angle = (k + 0.5) * std::numbers::pi / 8 - 2 * simulation.time();
        deepest = std::max(deepest, x[0] * std::cos(angle) + x[2] * std::sin(angle) -
                                        0.3 * std::cos(std::numbers::pi / 16));
      }
    }
  }
  EXPECT_LT(deepest, 3e-5);
}

TEST(Sinking, ASharpRidgeOfASheetActsAsThatOfASolid) {
  for (const double half_width : {0.1, 0.3}) {
    const auto rail = [&](double x, double y) { return Vec3{x * half_width, y, -std::abs(x)}; };
    auto sheet = std::make_shared<std::vector<Triangle>>();
    ConvexShape solid;
    for (const double side : {-1.0, 1.0}) {
      sheet->insert(sheet->end(), {{rail(0, -1), rail(0, 1), rail(side, 1)},
                                   {rail(0, -1), rail(side, 1), rail(side, -1)}});
      solid.vertices.insert(solid.vertices.end(), {rail(0, side), rail(1, side), rail(-1, side)});
    }
    const auto velocity_off = [&](const Shape& ridge) {
      Model model = empty_world();
      model.time.step = 1e-3;
      model.groups = {
          body("stone", Kinematics::rigid, wedge(half_width, 1, 1, 0.3), {0.004, 0, 0.02}),
          obstacle("ridge", ridge)};
      Simulation simulation(model);
      const double start = total(simulation.energies());
      const Vec3 velocity = run_to(simulation, 0.25)[0].velocity;
      EXPECT_LT(total(simulation.energies()), start);
      return velocity;
    };
    EXPECT_TRUE(is_near(velocity_off(SurfaceShape{sheet}), velocity_off(solid), 1e-3))
        << half_width;
  }
}

TEST(Sinking, AFastCubeStaysBeforeAThinWall) {
  for (const Kinematics kinematics :
       {Kinematics::rigid, Kinematics::pseudo_rigid, Kinematics::finite_element}) {
    for (const double speed : {8.0, 20.0, 45.0}) {
      Model model = empty_world();
      model.gravity = {};
      model.time.step = 1e-3;
      model.materials["stone"].young_modulus = 3e10;
      model.groups = {body("cube", kinematics, BoxShape{{0.01, 0.01, 0.01}}, {-0.115, 0.03, 0.06}),
                      obstacle("wall", BoxShape{{0.002, 3, 3}}, {0.001, 0, 0})};
      model.groups[0].rotation = {10, 20 + speed, 30};
      model.groups[0].velocity = {speed, 0, 0};
      Simulation simulation(model);
      EXPECT_LT(run_to(simulation, 0.03)[0].centre[0], 0) << speed;
    }
  }
}

TEST(Sinking, ALoadCannotThrowABodyThroughAWallInOneStep) {
  Model model = empty_world();
  model.gravity = {};
  model.time.step = 0.01;
  model.materials["stone"].damping = 0.01;
  model.groups = {cube("cube", {-0.3, 0, 0}),
                  obstacle("wall", BoxShape{{0.002, 1, 1}}, {0.001, 0, 0})};
  // Unopposed, it would carry the cube of 1 kg by 2 between two half steps.
  model.loads = {{.name = "push",
                  .group = "cube",
                  .side_set = "xmin",
                  .type = LoadType::force,
                  .vector = {2e4, 0, 0}}};
  Simulation simulation(model);
  EXPECT_NEAR(run_to(simulation, 0.2)[0].centre[0], -0.05, 5e-4);
  EXPECT_NEAR(simulation.groups()[0].force[0], -2e4, 200);
}

/// The driver starts at 0.3, and so the far end at 3.6: by 7 mm in a step, with 1.5 mm to go.
TEST(Sinking, ALeverCannotOutrunTheSearchAtItsFreeEnd) {
  Model model = empty_world();
  model.gravity = {};
  model.time.step = 2e-3;
  model.materials["stone"].young_modulus = 1e13;
  model.signals["lift"] = {ConstantWave{0.3}};
  model.signals["lift"].delay = 0.0061;
  model.groups = {
      body("lever", Kinematics::finite_element, BoxShape{{1, 0.05, 0.05}, {24, 1, 1}}, {0.5, 0, 0}),
      body("ball", Kinematics::rigid, SphereShape{0.02}, {0.95, 0, 0.0465}),
      obstacle("driver", BoxShape{{0.02, 0.02, 0.02}}, {0.1, 1, 0})};
  model.groups[2].motion = {.direction = {0, 0, 1}, .velocity = "lift"};
  model.joints = {{.name = "pin", .groups{"lever"}},
                  {.name = "rod",
                   .type = JointType::link,
                   .groups{"lever", "driver"},
                   .point{1.0 / 12, 0, 0.025},
                   .other_point{1.0 / 12, 0, 1.025}}};
  Simulation simulation(model);
  simulation.run_until(0.02);
  EXPECT_GT(simulation.groups()[1].centre[2], 0.07);
  EXPECT_LT(simulation.statistics().penetration_max, 3e-4);
}

TEST(Sinking, BeamsThatCrossWithNoCornerInsideAreRefused) {
  for (const double lift : {0.0, 0.2}) {
    Model model = empty_world();
    model.groups = {
        body("lintel", Kinematics::rigid, BoxShape{{1.5, 0.3, 0.25}}, {}),
        body("tie", Kinematics::rigid, BoxShape{{0.2, 2, 0.25}}, {0.4, 0.6, lift * 0.25})};
    EXPECT_THAT([&] { Simulation{model}; },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("starts deep inside")));
  }
}

TEST(ContactPressure, IsEvenAlongASeam) {
  Model model = empty_world();
  model.gravity = {};
  model.materials["stone"].poisson_ratio = 0;
  model.groups = {body("top", Kinematics::finite_element, BoxShape{{0.2, 0.1, 0.1}, {4, 2, 1}},
                       {0.05, 0, 0.15}),
                  cube("base", {0, 0, 0.05}), plane("floor")};
  model.groups[1].array = {{2, 1, 1}, {0.1, 0, 0}};
  model.loads = {{.name = "press",
                  .group = "top",
                  .side_set = "zmax",
                  .type = LoadType::pressure,
                  .value = 1e5}};
  for (const double friction : {0.0, 0.3}) {
    model.contact.friction = friction;
    Simulation simulation(model);
    run_to(simulation, 0.05);
    // Three stuck faces meet at the seam. Friction under the top can press the cubes together, and
    // theirs can then pass μ² of the load from one to the other, which statics leaves open.
    const double tolerance = (1e-3 + friction * friction) * 1e5;
    const Fields fields = simulation.fields();
    for (std::size_t n = 0; n < fields.mesh.nodes.size(); ++n) {
      if (std::abs(fields.mesh.nodes[n][2] - 0.1) > 1e-3) continue;
      EXPECT_NEAR(fields.contact_pressure[n], 1e5, tolerance) << fields.mesh.nodes[n][0];
    }
  }
}

}  // namespace
}  // namespace cairn::this_file
