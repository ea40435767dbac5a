#include <gtest/gtest.h>

#include <numbers>

#include "dynamics/jointed_scenes.hpp"
#include "dynamics/loaded_scenes.hpp"
#include "dynamics/sliding_scene.hpp"

namespace cairn::this_file {
namespace {

constexpr double mass_of_ball = 1000 * 4 * std::numbers::pi / 3 * 0.05 * 0.05 * 0.05;
constexpr std::array moving_kinds{Kinematics::rigid, Kinematics::pseudo_rigid,
                                  Kinematics::finite_element};

struct Accounts : EnergyBalance {
  Energies now;
  std::vector<BodyState> bodies;

  [[nodiscard]] double error() const { return EnergyBalance::error(now); }
};

Accounts accounts_at(const Model& model, double time) {
  Simulation simulation(model);
  simulation.keep_energy_balance();
  simulation.run_until(time);
  EXPECT_EQ(simulation.statistics().unconverged_steps, 0);
  const bool has_all_ids = model.sinks.empty();
  return {simulation.energy_balance(), simulation.energies(),
          has_all_ids ? all_bodies(simulation) : std::vector<BodyState>()};
}

/// The floor is group 0, and a slab of 1 kg lies on it.
Model slab_on_floor(Kinematics kinematics) {
  Model model = empty_world();
  model.time.step = 1e-3;
  model.materials["stone"].damping = 1e-3;
  model.groups = {plane("floor"),
                  body("slab", kinematics, BoxShape{{0.2, 0.2, 0.025}}, {0, 0, 0.0125})};
  return model;
}

TEST(EnergyBalance, ASlidingBlockLosesItsKineticEnergyToFriction) {
  for (const Kinematics kind : moving_kinds) {
    Model model = slab_on_floor(kind);
    model.groups[1].velocity = {0.18, 0.24, 0};
    const Accounts sums = accounts_at(model, 0.12);  // it stops at v / μ g = 0.1
    const double energy = 0.3 * 0.3 / 2;
    EXPECT_NEAR(sums.friction_loss, energy, 1e-5 * energy);
    EXPECT_NEAR(sums.impact_loss + sums.damping_loss, 0, 1e-5 * energy);
    EXPECT_EQ(sums.obstacle_work, 0);
    EXPECT_NEAR(sums.error(), 0, 1e-9 * energy);
  }
}

TEST(EnergyBalance, ABeltDoesTwiceTheWorkThatABlockKeeps) {
  for (const Kinematics kind : moving_kinds) {
    Model model = slab_on_floor(kind);
    model.signals["belt"] = {ConstantWave{0.3}};
    model.groups[0].motion = {.direction = {1, 0, 0}, .velocity = "belt"};
    const Accounts sums = accounts_at(model, 0.12);
    // The belt gives the momentum m v at the speed v.
    EXPECT_NEAR(sums.obstacle_work, 0.09, 1e-6);
    EXPECT_NEAR(sums.friction_loss, 0.045, 1e-6);
    EXPECT_NEAR(sums.error(), 0, 1e-10);
  }
}

TEST(EnergyBalance, ATableThatLiftsAndShakesAStuckBlockLosesNothing) {
  Model model = slab_on_floor(Kinematics::rigid);
  model.signals["push"] = {ConstantWave{2}};
  model.groups[0].motion = {.direction = {1, 0, 1}, .acceleration = "push"};
  const Accounts sums = accounts_at(model, 0.2);
  // The speed is a t along each axis, and the height a t² / 2. The block starts half a step late.
  const double work = 0.4 * 0.4 + scene_gravity * 0.04;
  EXPECT_NEAR(sums.obstacle_work, work, 0.01 * work);
  EXPECT_NEAR(sums.friction_loss, 0, 1e-3 * work);
  EXPECT_NEAR(sums.impact_loss, 0, 1e-2 * work);
  EXPECT_NEAR(sums.error(), 0, 1e-10);
}

TEST(EnergyBalance, ADroppedBallLosesOneLessESquaredOfItsFallAtTheImpact) {
  for (const double restitution : {0.0, 0.6}) {
    Model model = empty_world();
    model.contact.restitution = restitution;
    model.groups = {plane("floor"), ball("ball", {0, 0, 0.1})};
    const Accounts sums = accounts_at(model, 0.15);  // it lands at 0.1
    const double fall = mass_of_ball * scene_gravity * 0.05;
    EXPECT_NEAR(sums.impact_loss, (1 - restitution * restitution) * fall, 1e-4 * fall);
    EXPECT_NEAR(sums.friction_loss, 0, 1e-12);
    EXPECT_NEAR(sums.error(), 0, 1e-12);
  }
}

TEST(EnergyBalance, ASuddenPullOnADampedBarDoesTwiceTheWorkThatItStores) {
  for (const Formulation formulation : formulations) {
    Model model = calm_block();
    model.materials["stone"].poisson_ratio = 0;
    model.groups[0].formulation = formulation;
    model.loads = {fixed("xmin"), force("xmax", {100, 0, 0})};
    const Accounts sums = accounts_at(model, 0.005);
    const double work = 100 * 100 * 0.1 / (1e9 * 0.01);  // F² L / E A
    // The strain of 1e-5 is the relative error of the linear formula.
    EXPECT_NEAR(sums.load_work, work, 1e-4 * work);
    EXPECT_NEAR(sums.damping_loss, work / 2, 1e-4 * work);
    EXPECT_NEAR(sums.error(), 0, 1e-5 * work);
  }
}

TEST(EnergyBalance, AMovingSupportDoesTheWorkOfItsReaction) {
  Model model = calm_block();
  model.materials["stone"] = {1, 1e9, 0, 1e-4};  // so light that inertia plays no part
  model.loads = {fixed("xmin"), moved("xmax", "x", {1e-3, 0, 0})};
  const Accounts sums = accounts_at(model, 0.01);
  const double stiffness = 1e9 * 0.01 / 0.1;
  const double stored = stiffness * 1e-5 * 1e-5 / 2;
  const double damped = 1e-4 * stiffness * 1e-3 * 1e-3 * 0.01;  // η k v² t
  EXPECT_NEAR(sums.damping_loss, damped, 0.01 * damped);  // the first of 200 steps is not steady
  EXPECT_NEAR(sums.load_work, stored + damped, 0.01 * damped);
  EXPECT_NEAR(sums.error(), 0, 1e-9 * stored);
}

TEST(EnergyBalance, AForceOnManyFreeBodiesDoesItsWorkOnEach) {
  // The counts take each way through the quadratic forms: singly, in a padded pass, and in both.
  for (const int count : {3, 5, 34}) {
    Model model = calm_block();
    model.groups[0].array = {{1, count, 1}, {0, 0.2, 0}};
    model.loads = {force("xmax", {100, 0, 0})};
    const Accounts sums = accounts_at(model, 0.002);
    const double kinetic = count * 0.2 * 0.2 / 2;
    EXPECT_NEAR(sums.now.kinetic, kinetic, 1e-9 * kinetic);
    EXPECT_NEAR(sums.damping_loss, sums.now.strain, 1e-4 * sums.now.strain);
    EXPECT_NEAR(sums.load_work, kinetic + 2 * sums.now.strain, 1e-7 * kinetic);
  }
}

TEST(EnergyBalance, AProgramsOwnLoadDoesWork) {
  Model model = empty_world();
  model.gravity = {};
  model.groups = {ball("ball", {})};
  Simulation simulation(model);
  simulation.keep_energy_balance();
  simulation.add_load([](double, const LoadedBody&) { return BodyForce{{2, 0, 0}, {0, 0.1, 0}}; });
  simulation.run_until(0.01);
  const double inertia = 0.4 * mass_of_ball * 0.05 * 0.05;
  const double work = 0.02 * 0.02 / mass_of_ball / 2 + 0.001 * 0.001 / inertia / 2;  // p² / 2m
  EXPECT_NEAR(simulation.energy_balance().load_work, work, 1e-12 * work);
}

TEST(EnergyBalance, DampingTakesItsShareOfAnImpactInEveryDeformableKind) {
  for (const Scheme scheme : {Scheme::linearly_implicit, Scheme::fully_explicit}) {
    for (int kind = 0; kind < 3; ++kind) {
      Model model = empty_world();
      model.gravity = {};
      model.time.step = 5e-5;
      model.materials["stone"] = {1000, 1e7, 0.25, 5e-5};
      model.groups = {plane("floor"), cube("cube", {0, 0, 0.05}, 1)};
      model.groups[1].velocity = {0, 0, -0.01};  // for a strain of about 1e-4
      model.groups[1].scheme = scheme;
      if (kind == 1) model.groups[1].formulation = Formulation::total_lagrangian;
      if (kind == 2) model.groups[1].kinematics = Kinematics::pseudo_rigid;
      const Accounts sums = accounts_at(model, 0.01);
      EXPECT_GT(sums.damping_loss, 0.05 * sums.starting_energy) << kind;
      // The explicit step keeps an energy that differs by (ω h)² / 4 of the vibration's.
      const double share = scheme == Scheme::fully_explicit ? 1e-2 : 1e-4;
      EXPECT_NEAR(sums.error(), 0, share * sums.damping_loss) << kind;
    }
  }
}

TEST(EnergyBalance, RollingFrictionStopsABallAndATurntableSpinsOneUp) {
  Model model = empty_world();
  model.time.step = 2e-3;
  model.groups = {plane("floor"), ball("ball", {0, 0, 0.05})};
  model.contact.rolling_friction = model.contact.spinning_friction = 0.005;
  Model rolling = model;
  rolling.groups[1].velocity = {0.05, 0, 0};
  rolling.groups[1].angular_velocity = {0, 1, 0};
  const double energy = 0.7 * mass_of_ball * 0.05 * 0.05;
  EXPECT_NEAR(accounts_at(rolling, 0.1).friction_loss, energy, 1e-5 * energy);

  model.signals["turn"] = {ConstantWave{2}};
  model.groups[0].motion = {.axis = {0, 0, 1}, .angular_velocity = "turn"};
  const Accounts sums = accounts_at(model, 0.1);
  const double work = 0.4 * mass_of_ball * 0.05 * 0.05 * 2 * 2;  // I ω²
  EXPECT_NEAR(sums.obstacle_work, work, 1e-4 * work);
  EXPECT_NEAR(sums.friction_loss, work / 2, 1e-4 * work);
}

TEST(EnergyBalance, ADampedSpringUnderABallKeepsHalfOfWhatTheWeightGives) {
  Model model = empty_world();
  model.time.step = 1e-3;
  model.groups = {plane("floor"), ball("ball", {0, 0, 0.05})};
  model.contact.stiffness = 1e4;
  model.contact.damping = 0.015;
  const Accounts sums = accounts_at(model, 0.2);
  const double stored = std::pow(mass_of_ball * scene_gravity, 2) / 1e4 / 2;
  EXPECT_NEAR(sums.now.strain, stored, 1e-4 * stored);
  EXPECT_NEAR(sums.impact_loss, stored, 1e-4 * stored);
  EXPECT_NEAR(sums.error(), 0, 1e-9 * stored);
}

TEST(EnergyBalance, AMotorDoesTheWorkOfLiftingAndTurningAnArm) {
  for (const bool motor_is_first : {true, false}) {
    Model model = empty_world();
    model.time.step = 1e-3;
    model.signals["turn"] = {SineWave{-2.5 * std::numbers::pi * std::numbers::pi / 2, 1.25}};
    model.groups = {rod("arm", 0.2, {0.1, 0, 0}),
                    obstacle("motor", SphereShape{0.03}, {0, 0.1, 0})};
    model.groups[1].motion = {.axis = {0, 1, 0}, .angular_velocity = "turn"};
    model.joints = {{.name = "shaft", .type = JointType::weld, .groups{"motor", "arm"}}};
    if (!motor_is_first) std::swap(model.joints[0].groups[0], model.joints[0].groups[1]);
    const Accounts sums = accounts_at(model, 0.2);
    // It is then upright, and at its greatest spin.
    const double spin = 2.5 * std::numbers::pi * std::numbers::pi / 2;
    const double inertia = 0.08 * (0.2 * 0.2 / 3 + 0.02 * 0.02 / 12);
    const double work = 0.08 * scene_gravity * 0.1 + inertia * spin * spin / 2;
    EXPECT_NEAR(sums.obstacle_work, work, 0.005 * work);
    EXPECT_NEAR(sums.joint_loss, 0, 0.005 * work);
    EXPECT_NEAR(sums.error(), 0, 1e-10);
  }
}

TEST(EnergyBalance, AJointThatStopsABodyTakesItsEnergy) {
  Model model = empty_world();
  model.gravity = {};
  model.groups = {ball("ball", {})};
  model.groups[0].velocity = {0.01, 0, 0};
  model.joints = {{.name = "pin", .groups{"ball"}}};
  EXPECT_NEAR(accounts_at(model, 0.005).joint_loss, mass_of_ball * 1e-4 / 2, 1e-10);
}

TEST(EnergyBalance, PushingAnOverlapOutLiftsTheBody) {
  Model model = empty_world();
  model.groups = {plane("floor"), ball("ball", {0, 0, 0.049})};
  const Accounts sums = accounts_at(model, 0.01);
  const double work = mass_of_ball * scene_gravity * 0.001;
  EXPECT_NEAR(sums.separation_work, work, 0.01 * work);  // the gentle push does the rest
  EXPECT_NEAR(sums.error(), 0, 1e-12);
}

TEST(EnergyBalance, PouredBodiesBringTheirEnergyAndASinkTakesItAway) {
  Model model = empty_world();
  model.gravity = {};
  model.time.step = 2e-3;
  model.groups = {ball("balls", {})};
  model.groups[0].velocity = {0, 0, -5};
  model.groups[0].pour = Pour{3, {0, 0, 0}, {0.12, 0.12, 0.12}};
  const double each = mass_of_ball * 25 / 2;
  EXPECT_NEAR(accounts_at(model, 0.2).flow_energy, 2 * each, 1e-12);  // one was there at the start
  model.sinks = {{.name = "drain", .lower{-1, -1, -1}, .upper{1, 1, -0.3}}};
  const Accounts sums = accounts_at(model, 0.3);
  EXPECT_NEAR(sums.flow_energy, -each, 1e-12);
  EXPECT_NEAR(sums.error(), 0, 1e-12);
}

TEST(EnergyBalance, ClosesForAllKindsTogetherAndLeavesTheirMotionAlone) {
  Model model = sliding_lanes();
  model.parallel.rebalance = Rebalance::every_step;
  const Accounts sums = accounts_at(model, 0.02);
  EXPECT_NEAR(sums.error(), 0, 1e-4 * sums.friction_loss);
  Simulation plain(model);
  expect_near_motion(sums.bodies, run_to(plain, 0.02), 0);
  EXPECT_EQ(plain.energy_balance().friction_loss, 0);
}

}  // namespace
}  // namespace cairn::this_file
