#include <gmock/gmock.h>

#include <string>

#include "distribution/savepoint.hpp"
#include "dynamics/integrator.hpp"
#include "dynamics/jointed_scenes.hpp"
#include "observe/observe.hpp"
#include "support/staged_scene.hpp"

namespace cairn::this_file {
namespace {

StepContext step_after(const Scene& scene, double h, const Vec3& pull = {0, 0, -scene_gravity}) {
  return {scene.step.number + 1, scene.step.end, scene.step.end + h, h, pull};
}

void take_step(Integrator& integrator, const StepContext& step) {
  const SolveReport solve = integrator.evaluate(step);
  EXPECT_TRUE(solve.converged) << step.number;
  integrator.commit(solve);
}

std::vector<GroupState> groups_of(const Scene& scene, const Model& model) {
  return observe_groups(scene, {}, static_cast<int>(model.groups.size()));
}

TEST(Integrator, FollowsAParabolaExactlyThroughStepsOfAnyLengthAndAChangeOfGravity) {
  Model model = empty_world();
  model.groups = {ball("rigid", {}), cube("meshed", {1, 0, 0}),
                  body("affine", Kinematics::pseudo_rigid, SphereShape{0.05}, {2, 0, 0})};
  StagedScene scene(model);
  Integrator integrator(scene, model, {});
  for (const double h : {0.01, 0.002, 0.03, 0.058}) take_step(integrator, step_after(scene, h));
  for (const double h : {0.07, 0.03})
    take_step(integrator, step_after(scene, h, {0, 0, scene_gravity}));
  // It falls for 0.1, and is braked for as long.
  for (const GroupState& group : groups_of(scene, model)) {
    EXPECT_NEAR(group.centre[2], -scene_gravity * 0.1 * 0.1, 1e-13);
    EXPECT_NEAR(group.velocity[2], 0, 1e-13);
  }
}

TEST(Integrator, KeepsAStackAtRestOnItsSpringsWhenTheStepChanges) {
  Model model = three_cubes();
  model.gravity[0] = 1;
  model.contact.stiffness = model.contact.shear_stiffness = 1e7;
  model.contact.damping = 1e-3;
  StagedScene scene(model);
  Integrator integrator(scene, model, {});
  while (scene.step.number < 400) take_step(integrator, scene.next_step());
  for (const double h : {1e-4, 2e-3, 5e-4}) {
    take_step(integrator, step_after(scene, h, model.gravity));
    // A shear spring that kept its impulse, and not its force, would be off by the steps' ratio.
    EXPECT_TRUE(is_near(groups_of(scene, model)[0].force, 3 * model.gravity, 0.03)) << h;
  }
}

/// Every kind of body, with a joint and bonds, on a floor that shakes.
Model shaken_mixture(double h) {
  Model model = empty_world();
  model.time.step = h;
  model.materials["stone"].young_modulus = 1e7;
  model.solver.tolerance = 1e-16;
  model.contact.cohesion = 0.1;
  model.signals["shake"] = {SineWave{0.5, 20}};
  model.groups = {plane("floor"),
                  cube("meshed", {0, 0, 0.05}),
                  cube("bending", {0.3, 0, 0.05}, 1),
                  body("affine", Kinematics::pseudo_rigid, SphereShape{0.05}, {0.6, 0, 0.05}),
                  ball("rigid", {0, 0, 0.15}),
                  rod("hung", 0.2, {1.1, 0, 1})};
  model.groups[0].motion = {.direction{1, 0, 0.1}, .acceleration = "shake"};
  model.groups[2].formulation = Formulation::total_lagrangian;
  model.joints = {{.name = "pin", .groups{"hung"}, .point{1, 0, 1}}};
  return model;
}

TEST(Integrator, AStepThatIsTakenBackLeavesNoTraceOnShorterOnes) {
  constexpr double h = 5e-4;
  Simulation plain(shaken_mixture(h));
  plain.run_until(20 * h);

  const Model model = shaken_mixture(4 * h);
  StagedScene scene(model);
  Integrator integrator(scene, model, {});
  while (scene.step.number < 20) {
    const Savepoint savepoint(scene);
    integrator.evaluate(step_after(scene, 4 * h));
    savepoint.restore(scene);
    take_step(integrator, step_after(scene, h));
  }
  const std::vector<GroupState> expected = plain.groups();
  const std::vector<GroupState> found = groups_of(scene, model);
  for (std::size_t g = 0; g < found.size(); ++g) {
    // The solver leaves 1e-8 of each step's h g, and one step too many would add all of that.
    EXPECT_TRUE(is_near(found[g].velocity, expected[g].velocity, 1e-8)) << model.groups[g].name;
    EXPECT_TRUE(is_near(found[g].centre, expected[g].centre, 1e-10)) << model.groups[g].name;
  }
}

struct Witness final : StepObserver {
  void after_free_velocity() override { told += "b "; }
  void after_problem() override { told += "W "; }
  void after_solve() override { told += "R "; }
  void before_impulses(std::span<const ExternalImpulse> /*external*/) override {
    told += "commit ";
  }
  void after_impulses() override { told += "u "; }
  void after_motion() override { told += "q "; }
  void before_rigid_moves() override { told += "deep "; }
  void after_rigid_moves() override { told += "moved "; }

  std::string told;
};

TEST(Integrator, TellsItsObserversOfEachStageAndKeepsTheTimeUntilItCommits) {
  Model model = empty_world();
  model.groups = {plane("floor"), ball("sunk", {0, 0, 0.049})};
  StagedScene scene(model);
  Witness witness;
  Integrator integrator(scene, model, {&witness});
  const SolveReport solve = integrator.evaluate(step_after(scene, 1e-3));
  EXPECT_EQ(witness.told, "b W R ");
  EXPECT_EQ(scene.step.end, 0);
  EXPECT_EQ(integrator.commit(solve).report.time, 1e-3);
  EXPECT_EQ(witness.told, "b W R commit u q deep moved ");
}

}  // namespace
}  // namespace cairn::this_file
