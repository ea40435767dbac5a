#include <functional>

#include "dynamics/materials/material_scenes.hpp"

namespace cairn::this_file {
namespace {

/// A bar of unit length and section, on rollers.
Model bar(const Material& material, ElementType type = ElementType::hex8) {
  Model model = static_part(material, BoxShape{{1, 1, 1}, {2, 1, 1}, type}, 0.05);
  model.loads = {roller("xmin", 0), roller("ymin", 1), roller("zmin", 2), roller("xmax", 0)};
  return model;
}

/// Draws the bar out by `first` and then by `second`, and compares each increment's force.
void expect_force(Model model, double first, double second,
                  const std::function<double(double strain)>& force_at) {
  model.signals["way"] = {TableWave{{0, 1, 1 + 1e-12, 2}, {first, first, second, second}}};
  model.loads[3].type = LoadType::velocity;
  model.loads[3].vector = {1, 0, 0};
  model.loads[3].signal = "way";
  Simulation simulation(model);
  double most = 0;
  while (simulation.steps() < simulation.total_steps()) {
    EXPECT_TRUE(simulation.step().converged);
    const double t = simulation.time();
    const double force = force_at(std::min(t, 1.0) * first + std::max(t - 1, 0.0) * second);
    most = std::max(most, std::abs(force));
    EXPECT_NEAR(simulation.loads()[3].force[0], force, 1e-3 * std::max(std::abs(force), most / 10))
        << "at " << t;
  }
  EXPECT_NEAR(simulation.time(), 2, 1e-9);
}

/// The stress in one dimension, along a path of strains.
struct Hardening {
  Material material;
  double flow = 0;
  double sum = 0;

  double operator()(double strain) {
    const double trial = material.young_modulus * (strain - flow);
    const double more =
        std::max(0.0, std::abs(trial) - material.yield_stress - material.hardening_modulus * sum) /
        (material.young_modulus + material.hardening_modulus);
    flow += std::copysign(more, trial);
    sum += more;
    return material.young_modulus * (strain - flow);
  }
};

/// The force, where that stress is Kirchhoff's and that strain the logarithm of the stretch.
std::function<double(double)> at_large_strain(const Material& material) {
  return [stress = Hardening{material}](double strain) mutable {
    return stress(std::log1p(strain)) / (1 + strain);
  };
}

TEST(Uniaxial, SteelYieldsHardensUnloadsAndYieldsBack) {
  for (const ElementType type : {ElementType::hex8, ElementType::tet10}) {
    for (const double hardening : {0.0, 2e4}) {
      Material material = steel;
      material.hardening_modulus = hardening;
      expect_force(bar(material, type), 0.004, -0.007, Hardening{material});
    }
  }
}

TEST(Uniaxial, AtLargeStrainKirchhoffsStressFollowsTheLogarithmOfTheStretch) {
  Material material = steel;
  material.young_modulus = 1e4;
  material.hardening_modulus = 600;
  for (const double way : {0.4, -0.5}) {
    Model model = bar(material);
    model.groups[0].formulation = Formulation::total_lagrangian;
    expect_force(model, way, -way / 4, at_large_strain(material));
  }
}

TEST(Uniaxial, RubberIsDrawnToTwiceItsLengthAndPressedToHalf) {
  Material material = rubber;
  material.poisson_ratio = 0.49999;
  for (const ElementType type : {ElementType::hex8, ElementType::tet10}) {
    expect_force(bar(material, type), 1, -1.5,
                 [](double strain) { return 1 + strain - std::pow(1 + strain, -2); });
  }
}

TEST(Uniaxial, HeldBarYieldsAsItWarmsAndIsLeftInTension) {
  Model model = bar(steel);
  model.loads.push_back(warming("part", 150, "first"));
  model.loads.push_back(warming("part", -150, "second"));
  Simulation simulation(model);
  simulation.keep_energy_balance();
  for (const auto [time, stress] : {std::array{0.5, -150.0}, {1.0, -200.0}, {2.0, 100.0}}) {
    simulation.run_until(time);
    EXPECT_NEAR(simulation.loads()[3].force[0], stress, 0.1);
  }
  EXPECT_NEAR(most_plastic_strain(simulation), 5e-4, 5e-7);
  EXPECT_NEAR(simulation.energy_balance().plastic_work, 200 * 5e-4, 1e-4);
  EXPECT_NEAR(simulation.energy_balance().error(simulation.energies()), 0, 2e-3);
}

TEST(Uniaxial, FreeBodyOfAnyKindExpandsWithoutStress) {
  for (const Kinematics kinematics : {Kinematics::finite_element, Kinematics::pseudo_rigid}) {
    for (Material material : {elastic(steel), steel, rubber}) {
      material.thermal_expansion = 1e-4;
      Model model = static_part(material, BoxShape{{1, 1, 1}, {1, 1, 1}}, 0.5);
      model.groups[0].kinematics = kinematics;
      model.loads = {warming("part", 100, "first")};
      model.probes = {{.name = "corner", .group = "part", .point = Vec3{0.5, 0.5, 0.5}}};
      Simulation simulation(model);
      run_to_end(simulation);
      EXPECT_TRUE(is_near(simulation.probes()[0].displacement, {5e-3, 5e-3, 5e-3}, 5e-6));
      EXPECT_NEAR(simulation.probes()[0].stress[0][0], 0, 1e-5 * material.young_modulus);
    }
  }
}

/// A pseudo-rigid unit cube between smooth plates, which close by `squeeze` and part by half of it.
void expect_pressure(const Material& material, double squeeze,
                     const std::function<double(double strain)>& force_at) {
  Model model = static_part(material, BoxShape{{1, 1, 1}, {1, 1, 1}});
  model.contact.friction = 0;
  model.groups[0].kinematics = Kinematics::pseudo_rigid;
  model.groups.push_back(plane("floor", {0, 0, 1}, {0, 0, -0.5}));
  model.groups.push_back(plane("plate", {0, 0, -1}, {0, 0, 0.5}));
  model.signals["way"] = {TableWave{{0, 1, 2}, {0, squeeze, squeeze / 2}}};
  model.groups[2].motion = {.direction = {0, 0, -1}, .displacement = "way"};
  Simulation simulation(model);
  while (simulation.steps() < simulation.total_steps()) {
    EXPECT_TRUE(simulation.step().converged);
    const double t = simulation.time();
    const double force = -force_at(-squeeze * std::min(t, 1.5 - t / 2));
    EXPECT_NEAR(simulation.groups()[2].force[2], force, 1e-3 * force) << "at " << t;
  }
}

TEST(Uniaxial, PseudoRigidBodiesFollowTheSameModels) {
  expect_pressure(steel, 1.8e-3, at_large_strain(steel));
  expect_pressure(rubber, 0.3, [](double strain) { return 1 + strain - std::pow(1 + strain, -2); });
}

}  // namespace
}  // namespace cairn::this_file
