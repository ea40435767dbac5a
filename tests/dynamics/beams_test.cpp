#include <gtest/gtest.h>

#include <numbers>

#include "loaded_scenes.hpp"

namespace cairn::this_file {
namespace {

// A beam of unit length along x, with a square section.
constexpr double depth = 0.05;
constexpr double line_density = 1000 * depth * depth;
constexpr double bending_stiffness = 1e9 * depth * depth * depth * depth / 12;

/// Euler and Bernoulli's, in radians per second.
double first_frequency() { return 3.51602 * std::sqrt(bending_stiffness / line_density); }

/// It is clamped at x = 0, and its first mode is damped critically.
Model cantilever(ElementType type) {
  Model model = calm_block();
  model.time = {2.5e-3, 0.3};
  model.materials["stone"].damping = 2 / first_frequency();
  const auto cells = type == ElementType::hex8 ? std::array{20, 1, 2} : std::array{10, 1, 1};
  model.groups[0].shape = BoxShape{{1, depth, depth}, cells, type};
  model.groups[0].position = {0.5, 0, 0};
  model.loads = {fixed("xmin")};
  return model;
}

/// The displacement of the tip of an inextensible cantilever, for a dead force P along z with
/// P L² / E I = `load`. Its slope obeys θ'' = −load cos θ, with θ(0) = 0 and θ'(1) = 0, which is
/// solved by bisection on θ'(0).
Vec3 elastica_tip(double load) {
  constexpr int parts = 2000;
  double low = 0;
  double high = load;
  Vec3 tip;
  for (int halving = 0; halving < 50; ++halving) {
    double curvature = (low + high) / 2;
    double slope = 0;
    tip = {-1, 0, 0};
    for (int part = 0; part < parts; ++part) {
      slope += curvature / (2 * parts);
      tip += Vec3{std::cos(slope), 0, std::sin(slope)} / parts;
      curvature -= load * std::cos(slope) / parts;
      slope += curvature / (2 * parts);
    }
    (curvature > 0 ? high : low) = (low + high) / 2;
  }
  return tip;
}

class Cantilever : public testing::TestWithParam<ElementType> {};

TEST_P(Cantilever, TipDeflectsAsBeamTheorySays) {
  Model model = cantilever(GetParam());
  model.loads.push_back(force("xmax", {0, 0, 1}));
  Simulation simulation(model);
  simulation.run_until(model.time.end);
  const double ratio = mean_displacement(simulation, 0, 1)[2] * 3 * bending_stiffness;
  RecordProperty("ratio", std::to_string(ratio));
  EXPECT_NEAR(ratio, 1, 0.03);
  EXPECT_LE(norm(simulation.loads()[0].moment - Vec3{0, 1, 0}), 1e-3);
}

TEST_P(Cantilever, VibratesAtBeamTheorysFirstFrequency) {
  Model model = cantilever(GetParam());
  model.gravity = {0, 0, -scene_gravity};
  model.time = {1e-3, 0.3};
  model.materials["stone"].damping = 1e-3;  // 16% for the second mode, and 2.5% for the first
  Simulation simulation(model);
  std::vector<double> tops;  // the times at which the centre turns to fall
  for (double before = 0; simulation.time() < model.time.end;) {
    simulation.step();
    const double now = simulation.groups()[0].velocity[2];
    if (before > 0 && now <= 0) {
      tops.push_back(simulation.time() - model.time.step * now / (now - before));
    }
    before = now;
  }
  ASSERT_EQ(tops.size(), 2);
  const double ratio = 2 * std::numbers::pi / (tops[1] - tops[0]) / first_frequency();
  RecordProperty("ratio", std::to_string(ratio));
  EXPECT_NEAR(ratio, 1, 0.03);
}

TEST_P(Cantilever, TotalLagrangianFollowsTheElastica) {
  const double load = 3;
  Model model = cantilever(GetParam());
  model.time = {5e-3, 0.6};
  model.groups[0].formulation = Formulation::total_lagrangian;
  model.signals["ramp"] = {TableWave{{0, 0.3}, {0, 1}}};
  model.loads.push_back(force("xmax", {0, 0, load * bending_stiffness}, "ramp"));
  Simulation simulation(model);
  simulation.run_until(model.time.end);

  const Vec3 expected = elastica_tip(load);
  const Vec3 tip = mean_displacement(simulation, 0, 1);
  RecordProperty("ratio_x", std::to_string(tip[0] / expected[0]));
  RecordProperty("ratio_z", std::to_string(tip[2] / expected[2]));
  EXPECT_NEAR(tip[0] / expected[0], 1, 0.03);
  EXPECT_NEAR(tip[2] / expected[2], 1, 0.03);
  EXPECT_NEAR(simulation.loads()[0].moment[1] / (load * bending_stiffness), 1 + tip[0], 1e-3);
}

INSTANTIATE_TEST_SUITE_P(Elements, Cantilever,
                         testing::Values(ElementType::hex8, ElementType::hex20,
                                         ElementType::tet10));

TEST(Bars, EqualBarsPartAfterAWaveHasRunThereAndBack) {
  const double gap = 1.1e-5;  // it closes within the fifth step
  for (const Formulation formulation : formulations) {
    Model model = calm_block();
    model.time = {2.5e-5, 3e-3};
    model.materials["stone"] = {1000, 1e9, 0, 0};  // c = 1000
    model.groups = {
        body("striker", Kinematics::finite_element, BoxShape{{1, depth, depth}, {40, 1, 1}}, {})};
    model.groups[0].formulation = formulation;
    model.groups.push_back(model.groups[0]);
    model.groups[0].velocity = {0.1, 0, 0};
    model.groups[1].name = "target";
    model.groups[1].position = {1 + gap, 0, 0};
    Simulation simulation(model);

    const double energy = total(simulation.energies());
    double duration = 0;
    double max_energy = 0;
    while (simulation.steps() < simulation.total_steps()) {
      EXPECT_TRUE(simulation.step().converged);
      const std::vector<GroupState> bars = simulation.groups();
      if (bars[1].force[0] > 0) duration = simulation.time() - gap / 0.1;
      ASSERT_LE(norm(bars[0].velocity + bars[1].velocity - Vec3{0.1, 0, 0}), 1e-15);
      max_energy = std::max(max_energy, total(simulation.energies()));
    }
    EXPECT_LE(max_energy, (1 + 1e-12) * energy);
    RecordProperty("ratio" + std::to_string(static_cast<int>(formulation)),
                   std::to_string(duration / 2e-3));
    EXPECT_NEAR(duration, 2e-3, 0.05 * 2e-3);
    EXPECT_NEAR(simulation.groups()[1].velocity[0], 0.1, 0.005);
  }
}

TEST(Beams, ALargeBodyIsFactorisedByItsOwnRankAlone) {
  // Its band is too wide for the banded factors, and on several ranks only one of them holds it.
  Model model = empty_world();
  model.groups = {cube("block", {0, 0, 1}, 9)};
  Simulation simulation(model);
  EXPECT_NEAR(run_to(simulation, 1e-3)[0].velocity[2], -scene_gravity * 1e-3, 1e-12);
}

}  // namespace
}  // namespace cairn::this_file
