// The default solver's products with W and its iterations repeat exactly from run to run, so they
// show a loss of speed that a clock could not. Each budget is about 1.5 times the count when it was
// set, which leaves room for the other rounding of other processors.

#include <gtest/gtest.h>

#include <functional>
#include <ostream>

#include "dynamics/incline.hpp"
#include "dynamics/jointed_scenes.hpp"
#include "dynamics/loaded_scenes.hpp"

namespace cairn::this_file {
namespace {

const BoxShape brick{{0.1, 0.1, 0.1}};

/// Grains in a staggered lattice of 4 × 4 × 4, which falls into a tray.
Model heap(Kinematics kinematics, const Shape& grain) {
  Model model = empty_world();
  model.time.step = 1e-3;
  model.groups = {plane("floor"), plane("west", {1, 0, 0}, {-0.06, 0, 0}),
                  plane("east", {-1, 0, 0}, {0.39, 0, 0}), plane("south", {0, 1, 0}, {0, -0.06, 0}),
                  plane("north", {0, -1, 0}, {0, 0.39, 0})};
  for (int layer = 0; layer < 4; ++layer) {
    const double stagger = layer % 2;
    Group& grains =
        model.groups.emplace_back(body("layer " + std::to_string(layer), kinematics, grain,
                                       {0.02 * stagger, 0.013 * stagger, 0.051 + 0.101 * layer}));
    grains.array = {{4, 4, 1}, {0.102, 0.102, 0}};
    grains.velocity = {0, 0, -0.5};
  }
  return model;
}

Model spheres() { return heap(Kinematics::rigid, SphereShape{0.05}); }
Model ellipsoids() { return heap(Kinematics::rigid, EllipsoidShape{{0.05, 0.04, 0.045}}); }
Model soft_ellipsoids() {
  return heap(Kinematics::pseudo_rigid, EllipsoidShape{{0.05, 0.04, 0.045}});
}

template <double ContactSettings::*number>
Model spheres_with(double value) {
  Model model = spheres();
  model.contact.*number = value;
  return model;
}

/// Four courses in running bond, under gravity that leans along them.
Model leaning_wall() {
  Model model = empty_world();
  model.time.step = 1e-3;
  model.gravity[0] = 0.2 * scene_gravity;
  model.groups = {plane("floor")};
  for (int course = 0; course < 4; ++course) {
    model.groups
        .emplace_back(body("course " + std::to_string(course), Kinematics::rigid, brick,
                           {0.05 * course, 0, 0.05 + 0.1 * course}))
        .array = {{5 - course, 1, 1}, {0.1, 0, 0}};
  }
  return model;
}

Model shoved_stack(ContactMethod method) {
  Model model = three_cubes();
  model.contact.method = method;
  model.groups[1].velocity = {0.2, 0.1, 0};
  return model;
}

Model three_kinds() {
  Model model = empty_world();
  model.groups = {plane("floor"), body("low", Kinematics::rigid, brick, {0, 0, 0.05}),
                  body("middle", Kinematics::pseudo_rigid, brick, {0.01, 0, 0.15}),
                  cube("top", {0, 0.01, 0.25}), ball("ball", {0.02, 0, 0.36})};
  return model;
}

/// A Total Lagrangian block, which a support presses on to the floor and drags.
Model dragged_block() {
  Model model = empty_world();
  model.materials["stone"].young_modulus = 1e6;
  model.groups = {plane("floor"), cube("block", {0, 0, 0.05})};
  model.groups[1].formulation = Formulation::total_lagrangian;
  model.loads = {moved("zmax", "xyz", {0.2, 0, -0.05})};
  return model;
}

struct Budget {
  std::string scene;
  std::function<Model()> model;
  long long products;  ///< in all steps
  double iterations;   ///< in the mean step

  friend std::ostream& operator<<(std::ostream& out, const Budget& budget) {
    return out << budget.scene;
  }
};

const std::vector<Budget> budgets{
    {"Spheres", spheres, 7700, 1},
    {"Ellipsoids", ellipsoids, 3400, 1.3},
    {"PseudoRigidEllipsoids", soft_ellipsoids, 4100, 2.5},
    {"RollingFriction", [] { return spheres_with<&ContactSettings::rolling_friction>(0.005); },
     5700, 9},
    {"Springs", [] { return spheres_with<&ContactSettings::stiffness>(1e6); }, 5300, 11},
    {"Restitution", [] { return spheres_with<&ContactSettings::restitution>(0.5); }, 10800, 1},
    {"Cohesion", [] { return spheres_with<&ContactSettings::cohesion>(5); }, 8000, 1},
    {"LeaningWall", leaning_wall, 32000, 9},
    {"MortarStack", [] { return shoved_stack(ContactMethod::mortar); }, 3300, 5.1},
    {"NodeToSurfaceStack", [] { return shoved_stack(ContactMethod::node_to_surface); }, 3300, 5.2},
    {"Incline", [] { return Incline(30, 22.5).model; }, 1700, 3.5},
    {"ThreeKinds", three_kinds, 32000, 29},
    {"DraggedBlock", dragged_block, 2200, 4.8},
    {"HeavyChain", [] { return heavy_chain(10); }, 3900, 11}};

class DefaultSolver : public testing::TestWithParam<Budget> {};

TEST_P(DefaultSolver, StaysWithinItsBudgetOfWork) {
  if (Communicator().size() > 1) GTEST_SKIP() << "The counts depend on the partition.";
  constexpr int steps = 150;
  const Model model = GetParam().model();
  Simulation simulation(model);
  simulation.run_until(steps * model.time.step);
  const RunStatistics work = simulation.statistics();
  EXPECT_EQ(work.unconverged_steps, 0);
  EXPECT_EQ(work.fallback_steps, 0);
  EXPECT_LE(work.matvecs, GetParam().products);
  EXPECT_LE(work.iterations_mean, GetParam().iterations);
}

INSTANTIATE_TEST_SUITE_P(Scenes, DefaultSolver, testing::ValuesIn(budgets),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace cairn::this_file
