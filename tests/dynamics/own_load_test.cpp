#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "dynamics/scenes.hpp"

namespace cairn::this_file {
namespace {

/// A cube of each kind, far from the others and without gravity.
Model floating_cubes() {
  Model model = empty_world();
  model.gravity = {};
  model.groups = {cube("rigid", {0, 0, 0}), cube("pseudo-rigid", {0, 1, 0}),
                  cube("corotated", {0, 2, 0}), cube("lagrangian", {0, 3, 0})};
  model.groups[0].kinematics = Kinematics::rigid;
  model.groups[1].kinematics = Kinematics::pseudo_rigid;
  model.groups[3].formulation = Formulation::total_lagrangian;
  return model;
}

TEST(ExternalForceCallback, ASpringSwingsEveryKindOfBodyAtItsFrequency) {
  Simulation simulation(floating_cubes());
  const double omega = 10;
  simulation.add_load([=](double /*time*/, const LoadedBody& on) {
    const double anchor = 0.1 * (on.group + 1);
    return BodyForce{.force = {on.mass * omega * omega * (anchor - on.centre[0]), 0, 0}};
  });
  for (const BodyState& state : run_to(simulation, 0.1)) {
    // The scheme's error is of the order of (ω h)² = 2.5e-5 of the amplitude.
    const double anchor = 0.1 * (state.group + 1);
    EXPECT_NEAR(state.centre[0], anchor * (1 - std::cos(omega * 0.1)), 2.5e-5 * anchor);
  }
}

TEST(ExternalForceCallback, MomentsAddUpAndAreTakenAtTheMiddleOfTheStep) {
  Simulation simulation(floating_cubes());
  simulation.add_load([](double time, const LoadedBody& /*on*/) {
    return BodyForce{.moment = {0, 0, time}};
  });
  simulation.add_load([](double /*time*/, const LoadedBody& /*on*/) {
    return BodyForce{.moment = {0, 0, 0.01}};
  });
  for (const BodyState& state : run_to(simulation, 0.02)) {
    EXPECT_NEAR(state.angular_momentum[2], 0.02 * 0.02 / 2 + 0.01 * 0.02, 1e-15);
  }
}

TEST(ExternalForceCallback, FrictionHoldsABlockUpToCoulombsLimit) {
  for (const double push : {2.9, 4.0}) {
    Model model = empty_world();
    model.groups = {plane("floor"), cube("block", {0, 0, 0.05})};
    model.groups[1].kinematics = Kinematics::rigid;
    Simulation simulation(model);
    simulation.add_load([=](double /*time*/, const LoadedBody& /*on*/) {
      return BodyForce{.force = {push, 0, 0}};
    });
    // μ m g = 3. The solver's tolerance leaves about 1e-4 of a step's velocity.
    EXPECT_NEAR(run_to(simulation, 0.05)[0].velocity[0], std::max(push - 3, 0.0) * 0.05, 1e-5);
  }
}

TEST(ExternalForceCallback, IsRefusedOnAllRanksIfItIsNotFiniteOrMeetsASupport) {
  const auto step_with = [](const Model& model, double force) {
    Simulation simulation(model);
    simulation.add_load([=](double /*time*/, const LoadedBody& on) {
      return BodyForce{.force = {on.id == 2 ? force : 0, 0, 0}};
    });
    simulation.step();
  };
  Model model = floating_cubes();
  EXPECT_THAT([&] { step_with(model, std::numeric_limits<double>::infinity()); },
              testing::ThrowsMessage<RunError>(testing::HasSubstr("body 2 is not finite")));
  model.loads = {{.name = "foot", .group = "corotated", .side_set = "zmin"}};
  EXPECT_THAT([&] { step_with(model, 1); },
              testing::ThrowsMessage<RunError>(testing::HasSubstr("body 2, which has supports")));
}

}  // namespace
}  // namespace cairn::this_file
