#include <gtest/gtest.h>

#include "dynamics/scenes.hpp"
#include "dynamics/work_budget.hpp"
#include "solver/merit.hpp"
#include "solver/tuning.hpp"
#include "support/staged_scene.hpp"

namespace cairn::this_file {
namespace {

/// Four columns of spheres, down which a weight takes many sweeps to pass.
Model tall_columns(int height) {
  Model model = empty_world();
  model.groups = {plane("floor"), ball("balls", {0, 0, 0.05})};
  model.groups[1].array = {{2, 2, height}, {0.2, 0.2, 0.1}};
  return model;
}

TEST(BoundedWork, HoldsUnlessAToleranceOrACountIsSet) {
  EXPECT_TRUE(SolverSettings{}.bounds_work());
  EXPECT_FALSE(SolverSettings{.tolerance = 1e-9}.bounds_work());
  EXPECT_FALSE(SolverSettings{.maximum_iterations = 50}.bounds_work());
  EXPECT_FALSE(SolverSettings{.method = SolverMethod::apgd}.bounds_work());
  EXPECT_TRUE((SolverSettings{.tolerance = 1e-9, .bounded_work = true}.bounds_work()));
}

TEST(BoundedWork, StepsThatAlwaysMissGetTheirAllowanceAndTheReserveOnce) {
  StagedScene scene(tall_columns(500));
  scene.find();
  double debt = 0;
  double effort = 0;
  for (int step = 0; step < 1000; ++step) {
    const WorkBudget budget(scene.contacts, debt);
    effort += budget.limit();
    debt = budget.debt_after(budget.limit(), false);
  }
  EXPECT_NEAR(effort, tuning::heap_allowance * (1000 + tuning::reserve), 1e-6);
  for (int step = 0; step < tuning::reserve; ++step)
    debt = WorkBudget(scene.contacts, debt).debt_after(0, true);
  EXPECT_EQ(debt, 0);
}

/// With no impulse, every sphere falls, and only the floor's contacts break the law, by g h.
TEST(BoundedWork, TheDriftOfAMissIsItsResidualOverTheStep) {
  StagedScene scene(tall_columns(1));
  scene.find();
  const ContactProblem problem = scene.build();
  Merit merit;
  merit.reset(problem);
  const double g = merit(std::vector<Vec3>(problem.size()), problem.free_velocity);
  // The merit weighs that by 1 / W_NN = m, and ρ = 3 m / 8.
  const double speed = scene_gravity * scene.step.length;
  EXPECT_NEAR(merit.residual_speed(g), speed * std::sqrt(8.0 / 3), 0.02 * speed);
}

TEST(BoundedWork, EveryMissAndEveryProductIsCounted) {
  Model model = tall_columns(40);
  model.solver = {.method = SolverMethod::accelerated_sweeps, .maximum_iterations = 5};
  Simulation simulation(model);
  simulation.run_until(10 * model.time.step);
  const RunStatistics totals = simulation.statistics();
  EXPECT_EQ(totals.unconverged_steps, 10);
  EXPECT_EQ(totals.misses.steps, 10);
  EXPECT_GT(totals.misses.drift, 0);
  SolverWork work = totals.solver_work;
  EXPECT_GE(work[SolverStage::reference].products, 10 * 5);
  EXPECT_EQ(work[SolverStage::newton].products, 0);
}

TEST(Interruption, TakesBackAStepThatItCutsShort) {
  Model model = tall_columns(40);
  model.groups[1].velocity = {0.1, 0, 0};
  Simulation simulation(model);
  simulation.interrupt_when([] { return true; });
  EXPECT_THROW(simulation.step(), StepAbandoned);
  EXPECT_EQ(simulation.steps(), 0);
  EXPECT_EQ(all_bodies(simulation).front().centre[0], 0);

  simulation.interrupt_when({});
  Simulation unbroken(model);
  EXPECT_EQ(run_to(simulation, model.time.step).back().velocity,
            run_to(unbroken, model.time.step).back().velocity);
}

/// A pebble far from the others must not make them search as far as it flies.
TEST(Search, AFastBodyWidensOnlyItsOwnReach) {
  Model model = tall_columns(1);
  model.groups.push_back(ball("pebble", {0, 0, 50}));
  model.groups.back().velocity = {0, 0, -1000};
  StagedScene scene(model);
  scene.find();
  EXPECT_EQ(scene.ranks.count(scene.contacts.size()), 4);

  // Once it can strike one, that may be thrown at any other.
  model.groups.back().position = {0, 0, 0.4};
  StagedScene struck(model);
  struck.find();
  EXPECT_EQ(struck.ranks.count(struck.contacts.size()), 5 + 10);
}

}  // namespace
}  // namespace cairn::this_file
