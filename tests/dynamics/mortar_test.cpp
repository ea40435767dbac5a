#include <gtest/gtest.h>

#include "dynamics/scenes.hpp"
#include "mesh/generators.hpp"

namespace cairn::this_file {
namespace {

using enum ElementType;

Group block(const std::string& name, const Vec3& size, const std::array<int, 3>& elements,
            const Vec3& centre, ElementType type = hex8) {
  return body(name, Kinematics::finite_element,
              MeshShape{std::make_shared<Mesh>(box_mesh(size, elements, type))}, centre);
}

Load held(const std::string& group, const std::string& side,
          const std::array<bool, 3>& components) {
  return {.name = group + side, .group = group, .side_set = side, .components = components};
}

Load pressed(const std::string& group, const std::string& side) {
  return {.name = group + " pressure",
          .group = group,
          .side_set = side,
          .type = LoadType::pressure,
          .value = 1,
          .signal = "ramp"};
}

/// Without friction or gravity, a pressure of 1 on the upper group. The strain is 1e-7.
Model patch(const Group& lower, const Group& upper) {
  Model model = empty_world();
  model.gravity = {};
  model.contact.friction = 0;
  model.solver.tolerance = 1e-20;
  model.materials["stone"] = {1000, 1e7, 0.25, 1.5e-3};
  model.signals["ramp"] = {TableWave{{0, 0.02}, {0, 1}}};
  model.groups = {lower, upper};
  model.loads = {held("lower", "zmin", {false, false, true}), pressed("upper", "zmax")};
  return model;
}

/// The largest error of any element's stress, and of the pressure at the nodes in contact.
std::pair<double, double> patch_errors(const Model& model) {
  Simulation simulation(model);
  simulation.run_until(0.15);
  const Fields fields = simulation.fields();
  std::array<double, 2> errors{};
  for (const Mat3& stress : fields.stress) {
    errors[0] = std::max(errors[0], frobenius_norm(stress - Mat3::diagonal({0, 0, -1})));
  }
  for (const double pressure : fields.contact_pressure) {
    if (pressure != 0) errors[1] = std::max(errors[1], std::abs(pressure - 1));
  }
  Communicator().max_each(errors);
  return {errors[0], errors[1]};
}

TEST(PatchTest, MeshesThatDoNotMatchCarryUniformStress) {
  const Vec3 size{0.1, 0.1, 0.05};
  for (const auto& [upper, lower] : {std::pair{hex8, hex8}, {hex8, tet4}, {hex20, tet10}}) {
    const int fine = upper == hex8 ? 4 : 3;
    Model model = patch(block("lower", size, {fine, fine, 1}, {}, lower),
                        block("upper", size, {fine - 1, fine - 1, 1}, {0, 0, 0.05}, upper));
    for (const std::string group : {"lower", "upper"}) {  // so some nodes in contact are held
      model.loads.push_back(held(group, "xmin", {true, false, false}));
      model.loads.push_back(held(group, "ymin", {false, true, false}));
    }
    const auto [stress_error, pressure_error] = patch_errors(model);
    EXPECT_LT(stress_error, 1e-6);
    EXPECT_LT(pressure_error, 1e-5);
    model.contact.method = ContactMethod::node_to_surface;
    const double rough_error = patch_errors(model).first;
    EXPECT_GT(rough_error, 0.01);
    if (Communicator().rank() == 0) {
      std::cout << "stress error: mortar " << stress_error << ", node to surface " << rough_error
                << '\n';
    }
  }
}

TEST(PatchTest, SmallBlockOnALargeOneWhoseFreeTopIsPressedToo) {
  for (const int small_elements : {1, 3}) {  // either block is the finer
    Mesh large = box_mesh({0.12, 0.12, 0.05}, {6, 6, 1});
    SideSet free_top = *find_side_set(large, "zmax");
    free_top.label = {7, "free top"};
    std::erase_if(free_top.sides, [&](const Side& side) {
      const Element& element = large.elements[side.element];
      const Vec3 middle = 0.5 * (large.nodes[element[0]] + large.nodes[element[6]]);
      return std::max(std::abs(middle[0]), std::abs(middle[1])) < 0.02;
    });
    large.side_sets.push_back(free_top);
    Model model = patch(
        body("lower", Kinematics::finite_element, MeshShape{std::make_shared<Mesh>(large)}, {}),
        block("upper", {0.04, 0.04, 0.05}, {small_elements, small_elements, 1}, {0, 0, 0.05}));
    model.loads.push_back(pressed("lower", "free top"));
    const double stress_error = patch_errors(model).first;
    EXPECT_LT(stress_error, 1e-6) << small_elements;
    if (Communicator().rank() == 0) std::cout << "stress error: mortar " << stress_error << '\n';
  }
}

TEST(PatchTest, QuadraticFacesOnAPlaneCarryUniformStress) {
  for (const ElementType type : {hex20, tet10}) {
    Model model =
        patch(plane("lower"), block("upper", {0.1, 0.1, 0.05}, {2, 2, 1}, {0, 0, 0.025}, type));
    model.loads.erase(model.loads.begin());
    EXPECT_LT(patch_errors(model).first, 1e-6);
  }
}

TEST(ContactPressure, UnderABentQuadraticColumnIsTheWeightedMeanOfBeamTheorys) {
  Model model =
      patch(plane("lower"), block("upper", {0.1, 0.1, 0.4}, {1, 1, 4}, {0, 0, 0.2}, hex20));
  model.contact.friction = 1;
  model.solver.tolerance = 1e-12;
  model.materials["stone"] = {1, 1e7, 0, 1e-3};
  // The pressure is 1 + 10 x, from M = 0.4 F and Z = 0.1³ / 6. A dual multiplier is its mean,
  // weighted by the corner's linear shape function, which on one face is 1 + 10 x / 3.
  model.loads[0] = {.name = "push",
                    .group = "upper",
                    .side_set = "zmax",
                    .type = LoadType::force,
                    .vector = {0.5 * 1e-3 / 6 / 0.4, 0, 0},
                    .signal = "ramp"};
  Simulation simulation(model);
  simulation.run_until(0.04);
  const Fields fields = simulation.fields();
  for (std::size_t i = 0; i < fields.mesh.nodes.size(); ++i) {
    const Vec3& x = fields.mesh.nodes[i];
    if (x[2] > 1e-3) continue;
    EXPECT_NEAR(fields.contact_pressure[i], 1 + 10 * x[0] / 3, 1e-3) << x;
  }
}

/// A block whose sides in x are bowed out by 30%, and whose mesh curves with them.
Group barrel(const std::string& name, double height, ElementType type) {
  Mesh mesh = box_mesh({0.1, 0.1, 0.05}, {2, 2, 1}, type);
  for (Vec3& node : mesh.nodes) node[0] *= 1.3 - 0.3 * std::pow(node[1] / 0.05, 2);
  return body(name, Kinematics::finite_element, MeshShape{std::make_shared<Mesh>(mesh)},
              {0, 0, height});
}

TEST(PatchTest, QuadraticFacesWithCurvedSidesCarryUniformStress) {
  Model on_plane = patch(plane("lower"), barrel("upper", 0.025, tet10));
  on_plane.loads.erase(on_plane.loads.begin());
  const Model on_mesh = patch(barrel("lower", 0, hex20), barrel("upper", 0.05, tet10));
  for (const Model& model : {on_plane, on_mesh}) {
    // The chords miss 4% of the area. Three lines for each miss a few hundredths of that.
    const auto [stress_error, pressure_error] = patch_errors(model);
    EXPECT_LT(stress_error, 2e-3);
    EXPECT_LT(pressure_error, 2e-3);
    if (Communicator().rank() == 0) std::cout << "stress error: mortar " << stress_error << '\n';
  }
}

constexpr double slab_weight = 1000 * 0.1 * 0.06 * 0.01 * scene_gravity;

/// A slab on a held block whose top ends at x = 0.1. The foot of its back is pushed at 0.2.
Model pushed_slab(double friction, double start, ElementType type = hex8) {
  Model model = empty_world();
  model.contact.friction = friction;
  model.materials["stone"] = {1000, 1e7, 0.25, 5e-4};
  model.signals["ramp"] = {TableWave{{0.01, 0.06}, {0, 1}}};
  Mesh slab = box_mesh({0.1, 0.06, 0.01}, {5, 3, 1}, type);
  NodeSet foot = *find_node_set(slab, "xmin");
  foot.label = {7, "foot"};
  std::erase_if(foot.nodes, [&](int node) { return slab.nodes[node][2] > 0; });
  slab.node_sets.push_back(foot);
  model.groups = {block("base", {0.2, 0.1, 0.03}, {7, 4, 1}, {0, 0, -0.015}),
                  body("slab", Kinematics::finite_element, MeshShape{std::make_shared<Mesh>(slab)},
                       {start, 0.003, 0.005})};
  model.loads = {held("base", "zmin", {true, true, true}),
                 {.name = "push",
                  .group = "slab",
                  .node_set = "foot",
                  .type = LoadType::velocity,
                  .components = {true, false, false},
                  .vector = {0.2, 0, 0},
                  .signal = "ramp"}};
  return model;
}

TEST(SlidingSlab, IsHeldBackByTheFrictionTimesItsWeight) {
  for (const double friction : {0.1, 0.5, 0.9, 1.5}) {
    Simulation simulation(pushed_slab(friction, -0.04));
    simulation.run_until(0.1);
    while (simulation.time() < 0.2) {
      simulation.step();
      const Vec3 force = simulation.groups()[1].force;
      ASSERT_NEAR(-force[0] / force[2], friction, 1e-3 * friction) << simulation.time();
      ASSERT_NEAR(force[2] / slab_weight, 1, 0.01) << friction << " at " << simulation.time();
    }
    EXPECT_EQ(simulation.statistics().unconverged_steps, 0) << friction;
  }
}

TEST(SlidingSlab, KeepsItsSupportUntilItsCentreReachesTheEdge) {
  for (const auto& [friction, type] :
       {std::pair{0.1, hex8}, {0.5, hex8}, {0.9, hex8}, {1.5, hex8}, {0.5, hex20}, {0.5, tet10}}) {
    SCOPED_TRACE(testing::Message() << node_count(type) << " nodes an element");
    Simulation simulation(pushed_slab(friction, 0.03, type));
    simulation.run_until(0.1);
    double last = simulation.groups()[1].force[2] / slab_weight;
    while (simulation.groups()[1].centre[0] < 0.1) {
      simulation.step();
      const GroupState slab = simulation.groups()[1];
      const double share = slab.force[2] / slab_weight;
      ASSERT_NEAR(share, 1, 0.05) << friction << " at " << slab.centre;
      // A row of nodes carries a fifth of the weight or more. The sagging slab has a kink at each.
      ASSERT_NEAR(share, last, 0.02) << friction << " at " << slab.centre;
      last = share;
    }
    EXPECT_EQ(simulation.statistics().unconverged_steps, 0) << friction;
  }
}

}  // namespace
}  // namespace cairn::this_file
