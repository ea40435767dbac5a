#include "dynamics/materials/material_scenes.hpp"

namespace cairn::this_file {
namespace {

/// A bar of 1 × 1 × 4 that strikes a smooth floor.
Model striking(const Material& material, double speed, double step) {
  Model model = empty_world();
  model.gravity = {};
  model.time = {step, 1};
  model.contact.friction = 0;
  model.materials = {{"stone", material}};
  model.groups = {body("part", Kinematics::finite_element, BoxShape{{1, 1, 4}, {1, 1, 8}},
                       {0, 0, 2 + speed * step}),
                  plane("floor")};
  model.groups[0].velocity = {0, 0, -speed};
  return model;
}

TEST(MaterialMotion, PseudoRigidBarIsShortenedUntilItsFlowHasTakenItsEnergy) {
  Model model = striking(steel, 2e4, 2e-8);
  model.groups[0].kinematics = Kinematics::pseudo_rigid;
  Simulation simulation(model);
  simulation.keep_energy_balance();
  const double energy = simulation.energies().kinetic;
  run_to(simulation, 6e-6);
  const EnergyBalance& balance = simulation.energy_balance();
  EXPECT_NEAR(balance.plastic_work, 4 * 200 * most_plastic_strain(simulation), 1e-3 * energy);
  // Stopping one end of an evenly straining bar takes a quarter of its energy.
  EXPECT_NEAR(balance.impact_loss, energy / 4, 0.02 * energy);
  EXPECT_GT(balance.plastic_work, 0.6 * energy);
  EXPECT_NEAR(balance.error(simulation.energies()), 0, 0.01 * energy);
}

TEST(MaterialMotion, StrikingBarOfAnyModelAccountsForItsEnergyAndGainsNone) {
  for (const Formulation formulation : formulations) {
    for (const Material& material : {steel, rubber}) {
      const double step = material == steel ? 5e-8 : 5e-6;
      Model model = striking(material, material == steel ? 2e4 : 1e4, step);
      model.groups[0].formulation = formulation;
      model.groups[0].angular_velocity = {1e-3 / step, 0, 0};
      model.contact.friction = 0.3;
      Simulation simulation(model);
      simulation.keep_energy_balance();
      const double energy = simulation.energies().kinetic;
      EXPECT_GT(run_to(simulation, 120 * step)[0].velocity[2], 0);
      EXPECT_LT(simulation.findings().energy.error, 0.01 * energy);
      EXPECT_LT(simulation.findings().energy.gain, 1e-3 * energy);
    }
  }
}

TEST(MaterialMotion, RestitutionCreatesNoEnergyWhereTheStepsFollowTheWaves) {
  for (const Material& material : {elastic(steel), steel}) {
    Model model = striking(material, 1e4, 1e-8);
    model.groups[0].shape = BoxShape{{1, 1, 1}, {2, 2, 2}};
    model.groups[0].position = {0, 0, 0.5};
    model.contact = {.friction = 0.3, .restitution = 1};
    Simulation simulation(model);
    simulation.keep_energy_balance();
    const double energy = simulation.energies().kinetic;
    EXPECT_GT(run_to(simulation, 2e-6)[0].velocity[2], 0);
    EXPECT_LT(simulation.findings().energy.gain, 1e-3 * energy);
  }
}

TEST(MaterialMotion, SpinningRubberKeepsItsMomentumAndItsEnergy) {
  Model model = striking(rubber, 0, 1e-5);
  model.groups.pop_back();
  model.groups[0].angular_velocity = {8000, 0, 5000};
  Simulation simulation(model);
  const double energy = simulation.energies().kinetic;
  const Vec3 momentum = all_bodies(simulation)[0].angular_momentum;
  EXPECT_TRUE(
      is_near(run_to(simulation, 2e-3)[0].angular_momentum, momentum, 2e-3 * norm(momentum)));
  EXPECT_NEAR(total(simulation.energies()), energy, 0.01 * energy);
}

TEST(MaterialMotion, StepThatWouldInvertAnElementIsTakenInParts) {
  constexpr double speed = 2e5;
  constexpr double step = 4e-6;  // in which the bar would go through more than an element
  Model model = striking(steel, speed, step);
  model.groups[0].formulation = Formulation::total_lagrangian;
  Simulation simulation(model);
  const double energy = simulation.energies().kinetic;
  double momentum = -4 * steel.density * speed;
  for (int made = 0; made < 6; ++made) {
    EXPECT_TRUE(simulation.step().converged);
    const GroupState bar = simulation.groups()[0];
    momentum += step * bar.force[2];
    EXPECT_NEAR(bar.mass * bar.velocity[2], momentum, 1e-9 * bar.mass * speed);
  }
  EXPECT_DOUBLE_EQ(simulation.time(), 6 * step);
  EXPECT_LT(total(simulation.energies()), 0.05 * energy);
  EXPECT_GT(most_plastic_strain(simulation), 0.5);
}

TEST(MaterialMotion, StrainThatIsTooLargeForACorotatedBodyIsFound) {
  for (const Formulation formulation : formulations) {
    Model model = striking(steel, 1e5, 1e-7);
    model.groups[0].formulation = formulation;
    Simulation simulation(model);
    run_to(simulation, 1e-5);
    EXPECT_EQ(simulation.findings().motion.strain.share > 0.05,
              formulation == Formulation::corotational);
  }
}

/// A strip of 1 × 1 that is bent into a U. Its arms are 10 long and 0.4 apart, and end in the sides
/// xmin, below, and xmax.
MeshShape hairpin() {
  Mesh mesh = box_mesh({26, 1, 1}, {26, 1, 1});
  for (Vec3& x : mesh.nodes) {
    const double angle = std::clamp(x[0], -3.0, 3.0) * std::numbers::pi / 6;
    const double radius = 0.7 - x[2];
    x = {radius * std::cos(angle) - std::max(std::abs(x[0]) - 3, 0.0), x[1],
         radius * std::sin(angle)};
  }
  return {std::make_shared<Mesh>(std::move(mesh))};
}

TEST(SelfContact, ArmsOfAHairpinStopEachOther) {
  for (const bool is_static : {true, false}) {
    for (const bool touches : {true, false}) {
      Material material = elastic(steel);
      material.damping = 1e-5;
      Model model = static_part(material, hairpin(), 0.25);
      model.stages.pop_back();
      if (!is_static) model.stages = {{"first", StageType::dynamic, 2e-4, 2e-6}};
      model.groups[0].self_contact = touches;
      model.loads = {holding("part", "xmin"),
                     on_side(LoadType::force, "xmax", is_static ? "first" : "")};
      model.loads[1].vector = {0, 0, -20};
      model.probes = {{.name = "tip", .group = "part", .point = Vec3{-10, 0, 0.2}}};
      Simulation simulation(model);
      run_to_end(simulation);
      const double height = simulation.probes()[0].position[2];
      if (touches) {
        EXPECT_NEAR(height, -0.2, 2e-3);
      } else {
        EXPECT_LT(height, -0.3);
      }
    }
  }
}

}  // namespace
}  // namespace cairn::this_file
