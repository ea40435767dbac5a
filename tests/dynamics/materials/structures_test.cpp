#include "dynamics/materials/material_scenes.hpp"

namespace cairn::this_file {
namespace {

using enum ElementType;

void hold_in_plane_strain(const std::string& group, Model& model) {
  for (const auto& [side, axis] : {std::pair{"ymin", 1}, {"ymax", 0}, {"zmin", 2}, {"zmax", 2}})
    model.loads.push_back(roller(side, axis, group));
}

// Hill, "The Mathematical Theory of Plasticity", chapter 5.
TEST(Structures, ThickTubeYieldsAndCollapsesAtItsPressures) {
  const double yielding = 200 * 0.75 / std::sqrt(3 + 0.16 / 16);
  const double limit = 2 / std::numbers::sqrt3 * 200 * std::numbers::ln2;
  for (const ElementType type : {hex8, tet10}) {
    for (const Formulation formulation : formulations) {
      Model model = static_part(
          steel, quarter_tube(1, 2, 0.1, type == hex8 ? std::array{8, 10, 1} : std::array{5, 6, 1},
                              type, 0.9));
      model.groups[0].formulation = formulation;
      model.stages[0].step = 0.5;
      model.signals["pressure"] = {
          TableWave{{0, 0.5, 1, 2}, {0, 0.98 * yielding, 1.02 * yielding, 1.1 * limit}}};
      model.loads = {on_side(LoadType::pressure, "xmin", "pressure")};
      model.loads[0].value = 1;
      hold_in_plane_strain("part", model);
      Simulation simulation(model);
      simulation.run_until(0.5);
      EXPECT_EQ(most_plastic_strain(simulation), 0);
      simulation.run_until(1);
      EXPECT_GT(most_plastic_strain(simulation), 0);
      run_to_end(simulation);
      EXPECT_TRUE(has_collapsed(simulation));
      const double found = std::lerp(1.02 * yielding, 1.1 * limit, simulation.time() - 1);
      EXPECT_NEAR(found, limit, 0.02 * limit);
    }
  }
}

/// A cantilever of 10 × 1 × 1 under a load at its tip.
Model cantilever(const Material& material, ElementType type, const std::array<int, 3>& cells,
                 double load) {
  Model model = static_part(material, BoxShape{{10, 1, 1}, cells, type});
  model.stages[0].step = 1;
  model.loads = {holding("part", "xmin"), on_side(LoadType::force, "xmax", "second")};
  model.loads[1].vector = {0, 0, load};
  model.probes = {{.name = "tip", .group = "part", .point = Vec3{5, 0, 0}}};
  return model;
}

// The theory lets the root's section change its shape, so only its plane is held. The beam is held
// up at its other end, and half of its width is enough.
TEST(Structures, NearlyIncompressibleBeamBendsAsTimoshenkosDoes) {
  constexpr double load = 1e-5;
  const double theory = load * (4000 / 3.0 + 10 / (5 / 6.0));
  for (const ElementType type : {hex8, tet10}) {
    for (const Material& material : {elastic(rubber), rubber}) {
      for (const Formulation formulation : formulations) {
        Model model = cantilever(material, type, {10, 2, 2}, load);
        model.groups[0].formulation = formulation;
        model.stages[1].step = 1;
        model.loads[0] = roller("xmin", 0);
        model.loads[1].side_set = "xmin";
        model.loads.push_back(roller("xmax", 2));
        model.loads.push_back(roller("ymin", 1));
        model.probes[0].point = Vec3{-5, 0, 0};
        Simulation simulation(model);
        run_to_end(simulation);
        EXPECT_NEAR(simulation.probes()[0].displacement[2], theory, 0.03 * theory);
      }
    }
  }
}

TEST(Structures, RodThatGoesFarUnderASuddenLoadDoesNotCollapse) {
  Material hardening = steel;
  hardening.hardening_modulus = 2000;
  // The rubber's stretch is 3, where G (λ − λ⁻²) = 26 / 9.
  for (const auto& [material, stress, strain] :
       {std::tuple{hardening, 260.0, 0.0313}, {rubber, 26 / 9.0, 2.0}}) {
    Model model = static_part(material, BoxShape{{20, 1, 1}, {8, 1, 1}}, 1);
    model.loads = {roller("xmin", 0), roller("ymin", 1), roller("zmin", 2),
                   on_side(LoadType::force, "xmax", "")};
    model.loads[3].vector = {stress, 0, 0};
    model.probes = {{.name = "tip", .group = "part", .point = Vec3{10, 0, 0}}};
    Simulation simulation(model);
    run_to_end(simulation);
    EXPECT_NEAR(simulation.probes()[0].displacement[0], 20 * strain, 0.04 * strain);
  }
}

// Its ends keep their distance, so a bow of the amplitude a takes up (π a / 2 L)² of its length.
TEST(Structures, ClampedBarThatIsWarmedBucklesAtEulersLoad) {
  Model model = static_part(elastic(steel), BoxShape{{100, 5, 1}, {20, 1, 1}}, 0.25);
  model.groups[0].formulation = Formulation::total_lagrangian;
  model.loads = {holding("part", "xmin"), holding("part", "xmax"), warming("part", 200, "second"),
                 on_side(LoadType::pressure, "zmin", "")};
  model.loads[3].value = 1e-6;  // which chooses the side
  model.probes = {{.name = "middle", .group = "part", .point = Vec3{}}};
  Simulation simulation(model);
  run_to_end(simulation);
  const double euler = std::pow(2 * std::numbers::pi / 100, 2) / 12;  // as a strain
  const double bow = 200 / std::numbers::pi * std::sqrt(2e-3 - euler);
  EXPECT_NEAR(std::abs(simulation.probes()[0].displacement[2]), bow, 0.03 * bow);
}

TEST(Structures, PlateThatCrushesABlockDoesTheWorkOfItsFlow) {
  Model model = static_part(steel, BoxShape{{1, 1, 1}, {2, 2, 2}});
  model.contact.friction = 0;
  model.groups[0].formulation = Formulation::total_lagrangian;
  model.groups.push_back(plane("floor", {0, 0, 1}, {0, 0, -0.5}));
  model.groups.push_back(plane("plate", {0, 0, -1}, {0, 0, 0.5}));
  model.groups[2].motion = {.direction = {0, 0, -0.3}, .displacement = "second"};
  Simulation simulation(model);
  simulation.keep_energy_balance();
  run_to_end(simulation);
  const double work = -200 * std::log(0.7);
  EXPECT_NEAR(simulation.energy_balance().obstacle_work, work, 0.01 * work);
  EXPECT_NEAR(simulation.energy_balance().plastic_work, work, 0.01 * work);
}

TEST(Structures, HubThatCoolsOnToAShaftHasLamesPressure) {
  for (const Material& material : {elastic(steel), steel}) {
    Model model = static_part(material, quarter_tube(10, 20, 1, {6, 12, 1}, hex8), 0.5);
    model.contact.friction = 0;
    model.groups.push_back(
        body("shaft", Kinematics::finite_element, quarter_tube(5, 10, 1, {4, 15, 1}, hex8), {}));
    model.loads = {warming("part", -60, "second")};
    for (const char* group : {"part", "shaft"}) {
      for (const auto& [side, axis] : {std::pair{"ymin", 1}, {"ymax", 0}, {"zmin", 2}})
        model.loads.push_back(roller(side, axis, group));
    }
    Simulation simulation(model);
    run_to_end(simulation);
    // In plane stress p = E α ΔT / (k_hub + k_shaft), with k = (b² + a²) / (b² − a²).
    const double lame = 2e5 * 1e-5 * 60 / (2 * 5 / 3.0);
    const double pressure = simulation.groups()[0].force[0] / (10 * 1);
    EXPECT_NEAR(pressure, lame, 0.02 * lame);
  }
}

TEST(Structures, SplitBodyYieldsAsAWholeOneDoes) {
  Material material = steel;
  material.hardening_modulus = 5000;
  for (const Formulation formulation : formulations) {
    Model model = cantilever(material, hex8, {12, 2, 4}, 6);
    model.groups[0].formulation = formulation;
    model.loads.push_back(warming("part", 50, "first"));
    std::vector<std::array<double, 3>> answers;
    for (const SplitChoice choice : {SplitChoice::never, SplitChoice::always}) {
      model.parallel.split_bodies = choice;
      Simulation simulation(model);
      simulation.keep_energy_balance();
      run_to_end(simulation);
      answers.push_back({simulation.probes()[0].displacement[2], most_plastic_strain(simulation),
                         simulation.energy_balance().plastic_work});
    }
    EXPECT_GT(answers[0][1], 1e-3);
    for (int k = 0; k < 3; ++k) EXPECT_NEAR(answers[1][k], answers[0][k], 1e-3 * answers[0][k]);
  }
}

TEST(Structures, BoltThatYieldsKeepsItsTensionAndItsPlasticStrain) {
  Material material = steel;
  material.hardening_modulus = 1e4;
  Model model = static_part(material, BoxShape{{1, 1, 8}, {1, 1, 8}}, 0.5);
  model.loads = {roller("xmin", 0),
                 roller("ymin", 1),
                 roller("zmin", 2),
                 roller("zmax", 2),
                 {.name = "nut", .group = "part", .type = LoadType::pretension, .value = 250}};
  model.loads.back().stages = {"first"};
  model.loads.push_back(warming("part", 50, "second"));
  Simulation simulation(model);
  simulation.run_until(1);
  EXPECT_NEAR(simulation.loads()[3].force[2], 250, 0.25);
  EXPECT_NEAR(most_plastic_strain(simulation), 50 / 1e4, 1e-4);
  run_to_end(simulation);
  EXPECT_NEAR(simulation.loads()[3].force[2], 250 - 2e5 * 1e-5 * 50, 0.25);
}

}  // namespace
}  // namespace cairn::this_file
