#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/error.hpp"
#include "dynamics/scenes.hpp"
#include "setup/splitting.hpp"

namespace cairn::this_file {
namespace {

constexpr std::array formulations{Formulation::corotational, Formulation::total_lagrangian};

/// With this damping, a step that is far longer than the periods of vibration ends in equilibrium.
Model split_world(double step) {
  Model model = empty_world();
  model.time.step = step;
  model.materials["stone"].damping = step / 2;
  model.parallel.split_bodies = SplitChoice::always;
  return model;
}

Group block(const std::string& name, const Vec3& size, const std::array<int, 3>& elements,
            const Vec3& centre, ElementType type = ElementType::hex8) {
  return body(name, Kinematics::finite_element, BoxShape{size, elements, type}, centre);
}

Load held(const std::string& group, const std::string& side,
          const std::array<bool, 3>& components) {
  return {.name = group + side, .group = group, .side_set = side, .components = components};
}

TEST(SplitBodies, PassThePatchTestAcrossTheirCuts) {
  for (const ElementType type : {ElementType::hex8, ElementType::tet10}) {
    Model model = split_world(0.5);
    model.gravity = {};
    model.contact.friction = 0;
    model.solver.tolerance = 1e-18;
    const int fine = type == ElementType::hex8 ? 9 : 3;
    model.groups = {block("lower", {0.1, 0.1, 0.05}, {fine, fine, 2}, {}, type),
                    block("upper", {0.1, 0.1, 0.05}, {fine - 1, fine - 1, 2}, {0, 0, 0.05}, type)};
    model.loads = {held("lower", "zmin", {false, false, true}),
                   {.name = "press",
                    .group = "upper",
                    .side_set = "zmax",
                    .type = LoadType::pressure,
                    .value = 10}};
    for (const std::string group : {"lower", "upper"}) {
      model.loads.push_back(held(group, "xmin", {true, false, false}));
      model.loads.push_back(held(group, "ymin", {false, true, false}));
    }
    Simulation simulation(model);
    run_to(simulation, 2);
    EXPECT_EQ(simulation.statistics().split_bodies, 2);
    const Fields fields = simulation.fields();
    double error = 0;
    for (const auto* stresses : {&fields.stress, &fields.nodal_stress}) {
      for (const Mat3& stress : *stresses)
        error = std::max(error, frobenius_norm(stress - Mat3::diagonal({0, 0, -10})));
    }
    for (const double pressure : fields.contact_pressure) {
      if (pressure != 0) error = std::max(error, std::abs(pressure - 10) / 10);
    }
    EXPECT_LT(Communicator().max(error) / 10, 1e-6);
    EXPECT_NEAR(simulation.loads()[0].force[2], 0.1, 1e-7);
  }
}

TEST(SplitBodies, KeepTheirMomentaAsTheyTumble) {
  for (const Formulation formulation : formulations) {
    Model model = split_world(1e-3);
    model.gravity = {};
    model.materials["stone"].young_modulus = 1e6;
    model.groups = {block("brick", {0.1, 0.2, 0.3}, {3, 4, 5}, {})};
    model.groups[0].formulation = formulation;
    model.groups[0].velocity = {1, 2, 3};
    model.groups[0].angular_velocity = {10, 20, 5};
    Simulation simulation(model);
    run_to(simulation, 0.02);

    // From the nodes of the pieces, each of whose equal cells has an eighth of its mass at a
    // corner.
    const Fields fields = simulation.fields();
    Vec3 momentum;
    for (const Element& element : fields.mesh.elements) {
      for (const int node : element) momentum += 6.0 / 60 / 8 * fields.velocity[node];
    }
    Communicator().sum_each(momentum.components);
    EXPECT_TRUE(is_near(momentum, {6, 12, 18}, 1e-11));
    // J = m (b² + c²) / 12
    const BodyState brick = all_bodies(simulation)[0];
    EXPECT_TRUE(is_near(brick.angular_momentum, {0.065 * 10, 0.05 * 20, 0.025 * 5}, 1e-12));
    EXPECT_NEAR(total(simulation.energies()), 42 + (6.5 + 20 + 0.625) / 2, 0.05);
    EXPECT_GT(turned(brick), 0.4);
  }
}

// The cycle hardly sees the bending of so thin a plate.
TEST(SplitBodies, BendAsAThinPlateDoes) {
  Model model = split_world(1);
  model.materials["stone"].poisson_ratio = 0;
  model.materials["stone"].young_modulus = 1e12;
  model.groups = {block("plate", {0.5, 0.5, 0.002}, {8, 8, 1}, {}, ElementType::hex20)};
  model.loads = {held("plate", "xmin", {true, true, true})};
  model.probes = {{.name = "tip", .group = "plate", .point = Vec3{0.25, 0, 0}}};
  Simulation simulation(model);
  run_to(simulation, 2);
  const double sag = 1.5 * 1000 * 10 * 0.0625 / (1e12 * 4e-6);  // 3 ρ g L⁴ / 2 E t²
  EXPECT_NEAR(simulation.probes()[0].displacement[2], -sag, 0.01 * sag);
}

TEST(SplitBodies, HangAsABarDoesUnderTheirWeightAndAForce) {
  for (const Formulation formulation : formulations) {
    Model model = split_world(0.5);
    model.materials["stone"].poisson_ratio = 0;
    model.groups = {block("bar", {0.1, 0.1, 0.4}, {2, 2, 8}, {0, 0, -0.2})};
    model.groups[0].formulation = formulation;
    model.loads = {held("bar", "zmax", {true, true, true}),
                   {.name = "pull",
                    .group = "bar",
                    .side_set = "zmin",
                    .type = LoadType::force,
                    .vector = {0, 0, -20}}};
    model.probes = {{.name = "tip", .group = "bar", .point = Vec3{0.05, 0.01, -0.4}},
                    {.name = "root", .group = "bar", .point = Vec3{0, 0, -0.01}}};
    Simulation simulation(model);
    simulation.keep_energy_balance();
    const BodyState bar = run_to(simulation, 2)[0];
    EXPECT_TRUE(is_near(simulation.loads()[0].force, {0, 0, 60}, 1e-3));
    EXPECT_NEAR(bar.stress[2][2], 4000, 1);
    // ρ g L² / 2 E + F L / E A
    const std::vector<ProbeState> probes = simulation.probes();
    EXPECT_NEAR(probes[0].displacement[2], -1.6e-6, 1e-10);
    EXPECT_NEAR(probes[0].mass, 4, 1e-12);
    EXPECT_NEAR(probes[1].stress[2][2], 2000 + 1e4 * 0.375, 1);
    EXPECT_NEAR(simulation.energy_balance().load_work, 20 * 1.6e-6, 1e-8);

    // Each inner node takes the mean of the elements above and below it, on any ranks.
    const Fields fields = simulation.fields();
    for (std::size_t n = 0; n < fields.mesh.nodes.size(); ++n) {
      const double z = fields.mesh.nodes[n][2];
      if (z < -0.39 || z > -0.01) continue;
      EXPECT_NEAR(fields.nodal_stress[n][2][2], 2000 + 1e4 * (0.4 + z), 1);
    }
  }
}

TEST(SplitBodies, SlideByCoulombsLawWithRidersOfOtherKinds) {
  Model model = split_world(2e-3);
  model.parallel.rebalance = Rebalance::every_step;
  model.contact.pairs = {{.name = "riding", .groups = {"slab", "floor"}, .friction = 0.1}};
  model.groups = {
      plane("floor"), block("slab", {0.4, 0.2, 0.05}, {8, 4, 2}, {0, 0, 0.025}),
      body("rigid", Kinematics::rigid, BoxShape{{0.1, 0.1, 0.1}}, {-0.13, 0, 0.1}),
      body("pseudo", Kinematics::pseudo_rigid, BoxShape{{0.1, 0.1, 0.1}}, {0.13, 0, 0.1}),
      ball("welded", {0, 0, 0.1})};
  model.joints = {{.name = "weld",
                   .type = JointType::weld,
                   .groups = {"slab", "welded"},
                   .point = {0, 0, 0.05}}};
  for (std::size_t g = 1; g < model.groups.size(); ++g) model.groups[g].velocity = {0.3, 0.4, 0};
  Simulation simulation(model);
  const double speed = 0.5 - 0.1 * scene_gravity * 0.04;
  for (const BodyState& each : run_to(simulation, 0.04))
    EXPECT_TRUE(is_near(each.velocity, speed * Vec3{0.6, 0.8, 0}, 2e-4)) << each.id;
  EXPECT_EQ(simulation.statistics().split_bodies, 1);
  EXPECT_GT(simulation.statistics().linear_iterations_mean, 1);
}

/// On three ranks, two have no element of it.
TEST(SplitBodies, OfOneElementArePushedOutOfAFloorAndLeaveThroughASink) {
  Model model = split_world(2e-3);
  model.groups = {plane("floor"), cube("sunk", {0, 0, 0.049}, 1), cube("leaving", {1, 0, 1}, 1)};
  model.groups[2].velocity = {0, 0, -1};
  model.sinks = {{.name = "sink", .lower = {0.5, -1, 0.5}, .upper = {2, 1, 0.98}}};
  Simulation simulation(model);
  const std::vector<BodyState> bodies = run_to(simulation, 0.06);
  ASSERT_EQ(bodies.size(), 1);
  EXPECT_NEAR(bodies[0].centre[2], 0.05, 1e-4);
  EXPECT_EQ(simulation.statistics().split_bodies, 1);
  EXPECT_LT(simulation.energies().kinetic, 1e-8);
}

TEST(SplitBodies, TakeAProgramsOwnLoad) {
  Model model = split_world(2e-3);
  model.gravity = {};
  model.groups = {cube("pushed", {}, 3)};
  Simulation simulation(model);
  simulation.add_load([](double, const LoadedBody&) { return BodyForce{{2, 0, 0}, {}}; });
  EXPECT_TRUE(is_near(run_to(simulation, 0.01)[0].velocity, {0.02, 0, 0}, 1e-14));
}

TEST(SplitBodies, AreRefusedWithASolverThatCannotTakeThem) {
  Model model = split_world(2e-3);
  model.groups = {cube("cube", {})};
  model.solver.method = SolverMethod::apgd;
  EXPECT_THAT([&] { const Simulation refused(model); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("Parallel/Split Bodies")));
}

TEST(SplitBodies, AreChosenWhereFactorsWouldNotRepayTheirSetUpOrWouldNotFit) {
  Model model = empty_world();
  const auto splits = [&](double nodes, double steps) {
    model.time.end = steps * model.time.step;
    const std::array meshes{MeshCount{nodes, {1, 1, 1}}, MeshCount{27, {1, 1, 1}}};
    const std::vector<char> chosen = choose_splits(model, meshes, 1);
    EXPECT_EQ(chosen[1], 0);
    return chosen[0] != 0;
  };
  EXPECT_FALSE(splits(1000, 1));
  EXPECT_TRUE(splits(35e3, 10));
  EXPECT_FALSE(splits(35e3, 1e4));
  EXPECT_TRUE(splits(3e5, 1e4));
  model.parallel.split_bodies = SplitChoice::never;
  EXPECT_FALSE(splits(3e5, 1));
}

}  // namespace
}  // namespace cairn::this_file
