#include <gmock/gmock.h>

#include <numbers>

#include "dynamics/jointed_scenes.hpp"
#include "support/methods.hpp"
#include "support/refusal.hpp"

namespace cairn::this_file {
namespace {

constexpr JointType hinge = JointType::hinge;
constexpr JointType slider = JointType::slider;
constexpr JointType weld = JointType::weld;

/// The material point that was `arm` from the centre at the start.
Vec3 point_of(const BodyState& body, const Vec3& arm) {
  return body.centre + quaternion_rotation(body.rotation) * arm;
}

/// Four times the time until the centre first crosses z = 0.
double period_of(const Model& model) {
  Simulation simulation(model);
  double before = simulation.groups()[0].centre[2];
  while (simulation.time() < 1) {
    EXPECT_TRUE(simulation.step().converged);
    const double now = simulation.groups()[0].centre[2];
    if (now * before < 0) return 4 * (simulation.time() - model.time.step * now / (now - before));
    before = now;
  }
  return 0;
}

/// Gravity is along x, and a bar of 0.2 is let go 0.3 rad from it.
Model pendulum(Kinematics kinematics) {
  Model model = empty_world();
  model.gravity = {scene_gravity, 0, 0};
  model.time.step = 2e-3;
  model.groups = {rod("bar", 0.2, 0.1 * Vec3{std::cos(0.3), 0, std::sin(0.3)}, kinematics)};
  model.groups[0].rotation = {0, -0.3 * 180 / std::numbers::pi, 0};
  model.joints = {{.name = "pin", .type = hinge, .groups{"bar"}, .axis{0, 1, 0}}};
  return model;
}

double pendulum_period(double length) {
  return 4 * std::sqrt(length / scene_gravity) * std::comp_ellint_1(std::sin(0.15));
}

constexpr double bar_swing_length = ((0.2 * 0.2 + 0.02 * 0.02) / 12 + 0.1 * 0.1) / 0.1;

TEST(Joints, AHingedBarOfAnyKindHasTheCompoundPendulumsPeriod) {
  for (const Kinematics kind :
       {Kinematics::rigid, Kinematics::pseudo_rigid, Kinematics::finite_element}) {
    EXPECT_NEAR(period_of(pendulum(kind)) / pendulum_period(bar_swing_length), 1, 2e-4);
  }
}

TEST(Joints, ABallOnALinkHasTheSimplePendulumsPeriodAndTension) {
  Model model = pendulum(Kinematics::rigid);
  model.groups = {ball("bar", model.groups[0].position)};
  model.joints = {{.name = "string",
                   .type = JointType::link,
                   .groups{"bar"},
                   .point = model.groups[0].position}};
  EXPECT_NEAR(period_of(model) / pendulum_period(0.1), 1, 2e-4);
  Simulation simulation(model);
  const double weight = scene_gravity * run_to(simulation, pendulum_period(0.1) / 4)[0].mass;
  EXPECT_NEAR(simulation.joints()[0].force[0], -weight * (3 - 2 * std::cos(0.3)), 1e-3 * weight);
}

class JointMethod : public testing::TestWithParam<NamedMethod> {};

TEST_P(JointMethod, WeldsBearTheWeightAndItsMomentBetweenBodiesOfAllKinds) {
  Model model = empty_world();
  model.time.step = 2e-3;
  model.solver = GetParam().settings;
  model.solver.maximum_iterations = 20000;
  model.materials["stone"] = {1000, 1e8, 0.25, 4e-3};
  model.groups = {cube("root", {0.05, 0, 0}), ball("tip", {0.15, 0, 0})};
  model.joints = {{.name = "wall", .type = weld, .groups{"root"}},
                  {.name = "glue", .type = weld, .groups{"tip", "root"}, .point{0.1, 0, 0}}};
  Simulation simulation(model);
  const double tip = scene_gravity * run_to(simulation, 0.08)[1].mass;
  const std::vector<JointState> joints = simulation.joints();
  EXPECT_TRUE(is_near(joints[0].force, {0, 0, scene_gravity + tip}, 0.02));
  EXPECT_TRUE(is_near(joints[0].moment, {0, -0.05 * scene_gravity - 0.15 * tip, 0}, 0.002));
  EXPECT_TRUE(is_near(joints[1].force, {0, 0, tip}, 0.02));
  EXPECT_TRUE(is_near(joints[1].moment, {0, -0.05 * tip, 0}, 0.002));
}

TEST_P(JointMethod, AHingedBarRestsOnABallInTheSameSolve) {
  Model model = empty_world();
  model.time.step = 2e-3;
  model.solver = GetParam().settings;
  model.contact.friction = 0;
  model.groups = {plane("floor"), ball("prop", {0.4, 0, 0.05}), rod("bar", 0.5, {0.25, 0, 0.11})};
  model.joints = {
      {.name = "pin", .type = hinge, .groups{"bar"}, .point{0, 0, 0.11}, .axis{0, 1, 0}}};
  Simulation simulation(model);
  run_to(simulation, 0.02);
  EXPECT_NEAR(simulation.groups()[2].force[2], 2 * 0.25 / 0.4, 1e-3);
  EXPECT_TRUE(is_near(simulation.joints()[0].force, {0, 0, 2 * 0.15 / 0.4}, 1e-3));
}

INSTANTIATE_TEST_SUITE_P(Scenes, JointMethod, testing::ValuesIn(general_methods()),
                         testing::PrintToStringParamName());

/// The widest gap between two links' ends, at the end of any step.
double widest_opening(const Model& model, int links, double end) {
  Simulation simulation(model);
  double widest = 0;
  while (simulation.time() < end) {
    EXPECT_TRUE(simulation.step().converged) << simulation.time();
    if (simulation.steps() % 10 != 0 && Communicator().size() > 1) continue;
    const std::vector<BodyState> bodies = all_bodies(simulation);
    Vec3 last_end;
    for (int b = 0; b <= links; ++b) {
      widest = std::max(widest, norm(point_of(bodies[b], {-0.05, 0, 0}) - last_end));
      last_end = point_of(bodies[b], {0.05, 0, 0});
    }
  }
  return widest;
}

TEST(Joints, AChainOfFiftyLinksUnderAThousandTimesALinksMassStaysClosed) {
  const bool is_alone = Communicator().size() == 1;
  Model model = heavy_chain(50);
  EXPECT_LT(widest_opening(model, 50, is_alone ? 1.5 : 0.05), 1e-4 * 0.1);

  // It hangs, with a step that would be too long for the tension if that were wholly explicit.
  model.gravity = {scene_gravity, 0.1, 0};
  model.time.step = 4e-3;
  EXPECT_LT(widest_opening(model, 50, is_alone ? 2 : 0.1), 1e-4 * 0.1);
}

TEST(Joints, ASliderCrankFollowsItsClosedForm) {
  // A turning obstacle drives the crank. Three hinges and a slider hold more than they need to.
  Model model = empty_world();
  model.time.step = 2e-3;
  model.signals["turn"] = {ConstantWave{10}};
  model.groups = {rod("crank", 0.1, {0.05, 0, 0}), rod("rod", 0.3, {0.25, 0, 0}),
                  ball("piston", {0.4, 0, 0}), obstacle("motor", SphereShape{0.03}, {0, 0.1, 0})};
  model.groups[3].motion = {.axis = {0, 1, 0}, .angular_velocity = "turn"};
  const Vec3 y{0, 1, 0};
  model.joints = {
      {.name = "shaft", .type = weld, .groups{"motor", "crank"}},
      {.name = "big end", .type = hinge, .groups{"crank", "rod"}, .point{0.1, 0, 0}, .axis = y},
      {.name = "small end", .type = hinge, .groups{"rod", "piston"}, .point{0.4, 0, 0}, .axis = y},
      {.name = "bore", .type = slider, .groups{"piston"}, .point{0.4, 0, 0}, .axis{1, 0, 0}}};
  model.parallel.rebalance = Rebalance::every_step;
  Simulation simulation(model);
  for (int tenth = 1; tenth <= (Communicator().size() == 1 ? 20 : 2); ++tenth) {
    const Vec3 piston = run_to(simulation, 0.1 * tenth)[2].centre;
    const double x = 0.1 * std::cos(tenth) + std::sqrt(0.09 - std::pow(0.1 * std::sin(tenth), 2));
    EXPECT_TRUE(is_near(piston, {x, 0, 0}, 2e-5)) << tenth;
  }
}

TEST(Joints, KeepTheMomentaAndTheEnergyOfTwoTumblingBodies) {
  for (const JointType type : {JointType::ball, hinge, slider, JointType::link, weld}) {
    Model model = empty_world();
    model.gravity = {};
    model.time.step = 1e-3;
    model.groups = {rod("bar", 0.2, {0.1, 0, 0}), ball("ball", {-0.1, 0.02, 0})};
    const Vec3 spin{1, 2, 3};
    for (Group& group : model.groups) {
      group.angular_velocity = spin;
      group.velocity = cross(spin, group.position);
    }
    model.joints = {{.name = "j",
                     .type = type,
                     .groups{"bar", "ball"},
                     .other_point{-0.08, 0, 0},
                     .axis{1, 1, 0}}};
    Simulation simulation(model);
    const auto momentum = [](const std::vector<BodyState>& bodies) {
      Vec3 sum;
      for (const BodyState& b : bodies)
        sum += b.angular_momentum + b.mass * cross(b.centre, b.velocity);
      return sum;
    };
    const Vec3 before = momentum(all_bodies(simulation));
    const double energy = simulation.energies().kinetic;
    const Vec3 after = momentum(run_to(simulation, Communicator().size() == 1 ? 2 : 0.03));
    EXPECT_TRUE(is_near(after, before, 1e-6 * norm(before))) << static_cast<int>(type);
    EXPECT_NEAR(simulation.energies().kinetic, energy, 1e-3 * energy) << static_cast<int>(type);
    EXPECT_LT(simulation.joints()[0].opening, 1e-6);
  }
}

TEST(Joints, AnOverlapThatAJointKeepsFromOpeningStaysAndThrowsNothing) {
  for (const double overlap : {1e-6, 1e-3}) {
    Model model = empty_world();
    model.time.step = 1e-3;
    model.groups = {plane("floor"), rod("lid", 0.4, {0.2, 0, 0.01 - overlap})};
    model.joints = {
        {.name = "pin", .type = hinge, .groups{"lid"}, .point{0, 0, 0.01}, .axis{0, 1, 0}}};
    Simulation simulation(model);
    run_to(simulation, 0.02);
    // The shallow overlap is flush, and is left alone. Each step tries to move the deep one out,
    // and may open the joint by 1e-4 of it, the default tolerance's relative residual. A fall by as
    // much gives m g times that. To push it out within a step would give an energy of 0.03.
    const double opening = std::max(1e-8, 1e-4 * overlap);
    EXPECT_LT(simulation.joints()[0].opening, opening);
    EXPECT_LT(simulation.energies().kinetic,
              overlap < 1e-4 ? 1e-8 : 0.16 * scene_gravity * opening);
  }
}

TEST(Joints, JoinedBodiesTouchOnlyIfAsked) {
  for (const bool collide : {false, true}) {
    Model model = empty_world();
    model.groups = {plane("floor"), ball("ball", {0, 0, 0.05})};
    model.joints = {{.name = "guide",
                     .type = slider,
                     .groups{"ball", "floor"},
                     .axis{0, 0, 1},
                     .collide = collide}};
    Simulation simulation(model);
    EXPECT_NEAR(run_to(simulation, 0.01)[0].velocity[2], collide ? 0 : -0.01 * scene_gravity, 1e-6);
  }
}

TEST(Joints, ThatCannotBeMadeAreRefusedByName) {
  const auto verdict = [](const Joint& joint, SolverMethod method = SolverMethod::pqn) {
    Model model = three_cubes();
    model.groups.push_back(ball("ball", {1, 0, 1}));
    model.solver.method = method;
    model.joints = {joint};
    model.joints[0].name = "j";
    return refusal([&] { const Simulation simulation(model); });
  };
  using testing::HasSubstr;
  EXPECT_THAT(verdict({}), HasSubstr("Joints/j/Groups: it has 0 names"));
  EXPECT_THAT(verdict({.groups{"stak"}}), HasSubstr("nearest known name is 'stack'"));
  EXPECT_THAT(verdict({.groups{"floor"}}), HasSubstr("joins no moving body"));
  EXPECT_THAT(verdict({.groups{"ball", "ball"}}), HasSubstr("cannot be joined to itself"));
  EXPECT_THAT(verdict({.type = hinge, .groups{"ball"}}), HasSubstr("Joints/j/Axis"));
  EXPECT_THAT(verdict({.type = JointType::link, .groups{"ball"}}),
              HasSubstr("the link has no length"));
  EXPECT_THAT(verdict({.groups{"ball"}, .array{{1000, 1000, 1}, {1, 1, 0}}}),
              HasSubstr("the limit is"));
  EXPECT_THAT(verdict({.groups{"ball"}}, SolverMethod::jacobi),
              HasSubstr("Joints/j: the chosen Solver/Method"));
}

}  // namespace
}  // namespace cairn::this_file
