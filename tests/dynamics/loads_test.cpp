#include <gtest/gtest.h>

#include <numbers>

#include "loaded_scenes.hpp"
#include "mesh/generators.hpp"

namespace cairn::this_file {
namespace {

/// Boxes side by side along x, from x = 0, with their faces in common sets. They are 0.1 high, and
/// as deep.
std::shared_ptr<const Mesh> separate_boxes(const std::vector<double>& widths) {
  Mesh all = box_mesh({1, 1, 1}, {1, 1, 1});
  all.nodes.clear();
  all.elements.clear();
  all.node_sets.clear();
  for (SideSet& set : all.side_sets) set.sides.clear();
  for (const double width : widths) {
    const Mesh box = box_mesh({width, 0.1, 0.1}, {1, 1, 1});
    const auto index = static_cast<int>(all.elements.size());
    for (int& node : all.elements.emplace_back(box.elements[0])) node += 8 * index;
    for (const Vec3& node : box.nodes) all.nodes.push_back(node + Vec3{1.0 * index, 0, 0});
    for (int s = 0; s < 6; ++s) {
      all.side_sets[s].sides.push_back({index, box.side_sets[s].sides[0].face});
    }
  }
  return std::make_shared<const Mesh>(all);
}

TEST(Loads, PressureAndForceGiveUniformStressAndReactionsThatBalance) {
  for (const ElementType type : {ElementType::hex8, ElementType::hex20, ElementType::tet10}) {
    SCOPED_TRACE(node_count(type));
    Model model = calm_block();
    model.time = {2e-5, 0.02};
    model.groups[0].shape = BoxShape{{0.1, 0.1, 0.1}, {2, 1, 1}, type};
    model.groups[0].position = {1, 2, 3};
    model.loads = {fixed("xmin", "x"), fixed("ymin", "y"), fixed("zmin", "z"),
                   pressure("zmax", 1e5), force("xmax", {300, 0, 0})};
    Simulation simulation(model);
    simulation.run_until(model.time.end);

    expect_uniform_stress(simulation, Mat3::diagonal({3e4, 0, -1e5}), 1e-3);
    const std::vector<Vec3> forces{{-300, 0, 0}, {}, {0, 0, 1000}, {0, 0, -1000}, {300, 0, 0}};
    const std::vector<LoadState> loads = simulation.loads();
    Vec3 moment;
    for (std::size_t l = 0; l < forces.size(); ++l) {
      EXPECT_LE(norm(loads.at(l).force - forces[l]), 1e-3) << l;
      // Each acts through the centre, which moves by 5e-6.
      EXPECT_LE(norm(loads[l].moment - cross({1, 2, 3}, forces[l])), 1e-2) << l;
      moment += loads[l].moment;
    }
    EXPECT_LE(norm(moment), 1e-3);
  }
}

TEST(Loads, AForceIsSharedByAreaOverThePiecesOfEachCopy) {
  Model model = calm_block();
  model.groups[0].shape = MeshShape{separate_boxes({0.1, 0.3})};
  model.groups[0].array = {{1, 2, 1}, {0, 1, 0}};
  model.loads = {fixed("zmin", "z"), force("zmax", {0, 0, -400})};
  Simulation simulation(model);
  simulation.run_until(model.time.end);
  expect_uniform_stress(simulation, Mat3::diagonal({0, 0, -400 / 0.04}), 1e-3);
  EXPECT_NEAR(simulation.loads()[0].force[2], 800, 1e-5);
  EXPECT_NEAR(simulation.loads()[1].force[2], -800, 1e-9);
}

TEST(Loads, AFreeBodyTakesTheImpulseOfAForceOnItsNodes) {
  for (const Formulation formulation : formulations) {
    Model model = calm_block();
    model.groups[0].formulation = formulation;
    model.groups.push_back(cube("unloaded", {1, 0, 0}));
    model.signals["sine"] = {SineWave{1, 100}};
    model.loads = {force("", {2, 0, 0}, "sine")};
    model.loads[0].node_set = "zmax";
    Simulation simulation(model);
    const std::vector<BodyState> bodies = run_to(simulation, 0.005);

    const double impulse = 2 / (std::numbers::pi * 100);  // of half a cycle
    EXPECT_LE(norm(bodies[0].velocity - Vec3{impulse, 0, 0}), 1e-14);
    // The arm of 0.05 turns by under 1e-3.
    EXPECT_LE(norm(bodies[0].angular_momentum - Vec3{0, 0.05 * impulse, 0}), 1e-6 * impulse);
    EXPECT_EQ(bodies[1].velocity, Vec3{});
  }
}

TEST(Loads, APressureTurnsWithTheBodyAndAForceDoesNot) {
  for (const Formulation formulation : formulations) {
    const double spin = 20;
    Model model = calm_block();
    model.time.step = 5e-4;
    model.groups[0].formulation = formulation;
    model.groups[0].angular_velocity = {0, 0, spin};
    // The two forces on the ends pass through the centre on the whole.
    model.loads = {pressure("xmin", 100), force("zmin", {0, 1, 0}), force("zmax", {0, 1, 0})};
    Simulation simulation(model);
    const double t = 0.1;
    const Vec3 expected{std::sin(spin * t) / spin, (1 - std::cos(spin * t)) / spin + 2 * t, 0};
    // The midpoint rule's error is (ω h)² / 12 of the turn.
    EXPECT_LE(norm(run_to(simulation, t)[0].velocity - expected), 1e-5);
  }
}

TEST(BlockMaterials, LayersInSeriesStretchAndWeighAsTheirOwnMaterialsSay) {
  Mesh mesh = box_mesh({0.1, 0.1, 0.1}, {1, 1, 2});
  mesh.blocks = {{1, "lower"}, {7, "upper"}};
  mesh.elements[1].block = 1;
  Model model = calm_block();
  model.materials = {{"stone", {1000, 1e9, 0, 1e-4}}, {"metal", {3000, 4e9, 0, 1e-4}}};
  model.groups[0].shape = MeshShape{std::make_shared<const Mesh>(mesh)};
  model.groups[0].block_materials = {{"upper", "metal"}};
  model.groups.push_back(model.groups[0]);
  model.groups[1].name = "rigid";
  model.groups[1].kinematics = Kinematics::rigid;
  model.groups[1].position = {1, 0, 5};
  model.loads = {fixed("zmin"), pressure("zmax", 1e5)};
  Simulation simulation(model);
  const std::vector<BodyState> start = all_bodies(simulation);
  for (const int b : {0, 1}) {
    EXPECT_NEAR(start[b].mass, 0.5 + 1.5, 1e-12);
    EXPECT_NEAR(start[b].centre[2], 5 * b + 0.025 * (1.5 - 0.5) / 2, 1e-12);
  }
  simulation.run_until(model.time.end);
  EXPECT_NEAR(mean_displacement(simulation, 2, 0.05)[2], -1e5 * 0.05 * (1 / 1e9 + 1 / 4e9), 1e-13);
}

TEST(NodalStress, AnAffineBodyHasItsMeanStressAtEveryNode) {
  Model model = empty_world();
  model.groups = {plane("floor"),
                  body("box", Kinematics::rigid, BoxShape{{0.1, 0.1, 0.1}}, {0, 0, 0.05})};
  model.contact.friction = 0;
  Simulation simulation(model);
  simulation.run_until(0.01);
  expect_uniform_stress(simulation, Mat3::diagonal({0, 0, -1000 * scene_gravity * 0.05}), 0.1);
}

}  // namespace
}  // namespace cairn::this_file
