#include <gtest/gtest.h>

#include <numbers>

#include "dynamics/scenes.hpp"
#include "support/methods.hpp"

namespace cairn::this_file {
namespace {

class ContactLawTest : public testing::TestWithParam<NamedMethod> {
 protected:
  static constexpr double radius = 0.05;
  static constexpr double mass = 1000 * 4 * std::numbers::pi / 3 * radius * radius * radius;
  static constexpr double weight = mass * scene_gravity;

  static Model ball_on_floor() {
    Model model = empty_world();
    model.time.step = 2e-3;
    model.solver = GetParam().settings;
    model.groups = {plane("floor"), ball("ball", {0, 0, radius})};
    return model;
  }

  /// The mean over the second of two equal spells.
  static Vec3 rate_of(Vec3 BodyState::*vector, const Model& model, double spell = 0.02) {
    Simulation simulation(model);
    const BodyState early = run_to(simulation, spell)[0];
    return (run_to(simulation, 2 * spell)[0].*vector - early.*vector) / spell;
  }
};

TEST_P(ContactLawTest, ABallUnderACeilingHoldsUpToTheCohesionAndThenFallsFreely) {
  for (const double load : {0.95, 1.05}) {
    Model model = ball_on_floor();
    model.groups[0] = plane("ceiling", {0, 0, -1}, {0, 0, 2 * radius});
    model.contact.cohesion = weight / load;
    EXPECT_NEAR(rate_of(&BodyState::velocity, model)[2], load < 1 ? 0 : -scene_gravity, 1e-6);
  }
}

TEST_P(ContactLawTest, OnlyTheBondThatBearsTooMuchBreaks) {
  Model model = ball_on_floor();
  model.groups = {plane("ceiling", {0, 0, -1}), ball("chain", {0, 0, -radius})};
  model.groups[1].array = {{1, 1, 3}, {0, 0, -2 * radius}};
  model.contact.cohesion = 1e4 * weight;
  model.contact.pairs = {{.name = "p", .groups{"chain", "chain"}, .cohesion = 1.5 * weight}};
  Simulation simulation(model);
  const auto balls = run_to(simulation, 0.04);
  EXPECT_NEAR(balls[0].centre[2], -radius, 1e-7);
  EXPECT_NEAR(simulation.groups()[1].force[2], weight, 1e-4 * weight);
  EXPECT_NEAR(balls[1].velocity[2], -0.04 * scene_gravity, 0.002 * scene_gravity);
  EXPECT_NEAR(balls[2].velocity[2], balls[1].velocity[2], 1e-6);
}

TEST_P(ContactLawTest, CohesionAddsToTheNormalForceInFriction) {
  Model model = ball_on_floor();
  model.groups[1].velocity = {1, 0, 0};
  model.contact.cohesion = 2 * weight;
  EXPECT_NEAR(rate_of(&BodyState::velocity, model, 0.01)[0], -0.3 * 3 * scene_gravity, 0.01);
}

TEST_P(ContactLawTest, ALaterTouchBondsOnlyIfAsked) {
  for (const Bonding bonding : {Bonding::at_start, Bonding::on_touch}) {
    Model model = ball_on_floor();
    model.groups[0] = plane("ceiling", {0, 0, -1}, {0, 0, 2 * radius + 0.005});
    model.groups[1].velocity = {0, 0, 1};
    model.contact.cohesion = 2 * weight;
    model.contact.bonding = bonding;
    EXPECT_NEAR(rate_of(&BodyState::velocity, model)[2],
                bonding == Bonding::on_touch ? 0 : -scene_gravity, 1e-4);
  }
}

TEST_P(ContactLawTest, ARollingBallSlowsAtFiveSeventhsOfRhoGOverR) {
  Model model = ball_on_floor();
  model.groups[1].velocity = {0.6, 0.8, 0};
  model.groups[1].angular_velocity = Vec3{-0.8, 0.6, 0} / radius;
  model.contact.rolling_friction = 0.002;
  const double slowing = 5.0 / 7 * 0.002 * scene_gravity / radius;
  EXPECT_TRUE(
      is_near(rate_of(&BodyState::velocity, model), -slowing * Vec3{0.6, 0.8, 0}, 0.002 * slowing));
}

TEST_P(ContactLawTest, ABallRestsOnASlopeBelowRhoOverRAndRollsOnASteeperOne) {
  for (const double share : {0.95, 1.05}) {
    Model model = ball_on_floor();
    const double angle = std::atan(share * 0.1);
    model.gravity = scene_gravity * Vec3{std::sin(angle), 0, -std::cos(angle)};
    model.contact.rolling_friction = 0.1 * radius;
    const double excess = std::max(0.0, std::sin(angle) - 0.1 * std::cos(angle));
    EXPECT_NEAR(rate_of(&BodyState::velocity, model)[0], 5.0 / 7 * scene_gravity * excess, 3e-4);
  }
}

TEST_P(ContactLawTest, ASpinningBallSlowsByItsCoupleOverItsInertiaUntilItTurnsWithTheFloor) {
  Model model = ball_on_floor();
  model.groups[1].angular_velocity = {0, 0, 3};
  model.signals["turn"] = {ConstantWave{2}};
  model.groups[0].motion = {.axis = {0, 0, 1}, .angular_velocity = "turn"};
  model.contact.spinning_friction = 0.002;
  const double slowing = 0.002 * scene_gravity / (0.4 * radius * radius);
  EXPECT_NEAR(rate_of(&BodyState::angular_velocity, model)[2], -slowing, 0.002 * slowing);
  Simulation simulation(model);
  EXPECT_NEAR(run_to(simulation, 0.08)[0].angular_velocity[2], 2, 1e-5);
}

TEST_P(ContactLawTest, ACoupleBetweenTwoBodiesOfAnyKindKeepsTheAngularMomentum) {
  for (const Kinematics kind :
       {Kinematics::rigid, Kinematics::pseudo_rigid, Kinematics::finite_element}) {
    Model model = ball_on_floor();
    model.gravity = {};
    model.materials["stone"].young_modulus = 1e6;
    model.groups[0] = body("block", kind, BoxShape{{0.1, 0.1, 0.1}, {2, 2, 2}}, {0, 0, -0.05});
    model.groups[1].angular_velocity = {0, 0, 3};
    model.contact = {.friction = 0.3, .cohesion = 5, .spinning_friction = 0.01};
    Simulation simulation(model);
    const auto bodies = run_to(simulation, 0.08);
    const double own = 0.4 * mass * radius * radius;
    EXPECT_NEAR((bodies[0].angular_momentum + bodies[1].angular_momentum)[2], 3 * own, 1e-9);
    EXPECT_NEAR(bodies[0].angular_velocity[2], 3 * own / (own + 0.01 / 6), 0.02);
  }
}

TEST_P(ContactLawTest, APlasticContactLoadsYieldsUnloadsAndKeepsItsSet) {
  // A plane presses a ball on a rigid floor, at 0.1 m/s down to 3 mm, back, and down again.
  Model model = ball_on_floor();
  model.gravity = {};
  model.signals["press"] = {TableWave{{0, 0.03, 0.056, 0.08}, {0, 3e-3, 0.4e-3, 2.8e-3}}};
  model.groups.push_back(plane("press", {0, 0, -1}, {0, 0, 2 * radius}));
  model.groups[2].motion = {.direction = {0, 0, -1}, .displacement = "press"};
  model.contact.pairs = {
      {.name = "soft", .groups{"press", "ball"}, .stiffness = 1e5, .crushing_force = 100}};
  Simulation simulation(model);
  double set = 0;
  while (simulation.time() < 0.078) {
    ASSERT_TRUE(simulation.step().converged);
    // The force of a step is that at its next half step.
    const double sinking = model.signals["press"].value(simulation.time() + model.time.step / 2);
    set = std::max(set, sinking - 1e-3);
    EXPECT_NEAR(simulation.groups()[2].force[2], 1e5 * std::max(0.0, sinking - set), 0.1)
        << simulation.time();
  }
  EXPECT_NEAR(set, 1.9e-3, 1e-9);
}

TEST_P(ContactLawTest, ARigidPlasticContactStopsABallOverItsEnergyByTheCrushingForce) {
  Model model = ball_on_floor();
  model.time.step = 5e-4;
  model.groups[1].velocity = {0, 0, -0.5};
  model.contact.crushing_force = 5 * weight;
  Simulation simulation(model);
  const double sinking = 0.5 * 0.5 / (2 * 4 * scene_gravity);
  EXPECT_NEAR(radius - run_to(simulation, 0.025)[0].centre[2], sinking, 0.005 * sinking);
}

TEST_P(ContactLawTest, SpringsGiveWayByTheLoadOverTheirStiffnessAndHoldItsEnergy) {
  Model model = ball_on_floor();
  model.gravity = {2, 0, -scene_gravity};
  model.contact = {.friction = 0.3,
                   .rolling_friction = radius,
                   .stiffness = 1e5,
                   .shear_stiffness = 5e4,
                   .damping = 2e-3};
  Simulation simulation(model);
  const Vec3 shift = run_to(simulation, 0.14)[0].centre - Vec3{0, 0, radius};
  const Vec3 expected{2 * mass / 5e4, 0, -weight / 1e5};
  EXPECT_TRUE(is_near(shift, expected, 0.002 * norm(expected)));
  const double energy = mass * dot(model.gravity, expected) / 2;
  EXPECT_NEAR(simulation.energies().strain, energy, 0.005 * energy);
}

TEST_P(ContactLawTest, AssociativeFlowLiftsARollingBallByTheStepTimesTheDissipation) {
  Model model = ball_on_floor();
  model.solver.model = FrictionModel::convex;
  model.groups[1].velocity = {1, 0, 0};
  model.groups[1].angular_velocity = {0, 1 / radius, 0};
  model.contact.rolling_friction = 5e-4;
  Simulation simulation(model);
  const BodyState rolling = run_to(simulation, 0.04)[0];
  const double lift = model.time.step * 5e-4 * rolling.angular_velocity[1];
  EXPECT_NEAR(rolling.centre[2] - radius, lift, 0.01 * lift);
}

INSTANTIATE_TEST_SUITE_P(Scenes, ContactLawTest, testing::ValuesIn(general_methods()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace cairn::this_file
