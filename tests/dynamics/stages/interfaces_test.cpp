#include <gmock/gmock.h>

#include "dynamics/stages/staged_scenes.hpp"

namespace cairn::this_file {
namespace {

constexpr double area = 0.01;
constexpr double tension = 1e5;
constexpr double cohesion = 1.5e5;

/// The elements along a side of the lower and the upper brick, or zero for a rigid one.
using Meshes = std::array<int, 2>;
constexpr std::array<Meshes, 6> all_meshes{{{0, 0}, {1, 1}, {2, 2}, {4, 4}, {2, 3}, {0, 2}}};

/// Two bricks and the mortar between them. Each is tied to a plane, and the upper of those may
/// move.
Model couplet(const Meshes& meshes, const InterfaceSettings& mortar, bool has_grip) {
  Model model = staged_world(0.1);
  model.gravity = {};
  model.materials["stone"] = {2000, 2e10, 0, 1e-5};
  for (const int level : {0, 1}) {
    model.groups.push_back(brick(level == 0 ? "lower" : "upper",
                                 meshes[level] > 0 ? Kinematics::finite_element : Kinematics::rigid,
                                 {0.1, 0.1, 0.02}, {0, 0, 0.01 + 0.02 * level},
                                 std::max(meshes[level], 1)));
  }
  model.groups.push_back(plane("floor"));
  if (has_grip) model.groups.push_back(plane("grip", {0, 0, -1}, {0, 0, 0.04}));
  model.contact = {.friction = 0.7, .tied = true};
  model.contact.pairs = {{.name = "mortar", .groups = {"lower", "upper"}, .interface = mortar}};
  return model;
}

TEST(Couplet, BreaksAtItsStrengthTimesItsArea) {
  for (const Meshes& meshes : all_meshes) {
    for (const std::optional<double> stiffness : {std::optional<double>(), std::optional(1e11)}) {
      SCOPED_TRACE(testing::PrintToString(meshes) + testing::PrintToString(stiffness));
      Model model =
          couplet(meshes, {.normal_stiffness = stiffness, .tensile_strength = tension}, false);
      model.loads = {
          on_bodies_of("upper", LoadType::force, {0, 0, 1.7 * tension * area}, "second")};
      EXPECT_NEAR(1.7 * collapse_in_second_stage(model), 1, 0.005);
    }
  }
}

struct Curve {
  double peak = 0;
  double last = 0;
  double work = 0;
};

/// Of the force that the grip needs along `way`, from the present time on.
Curve follow_grip(Simulation& simulation, const Vec3& way, double end) {
  Curve curve;
  GroupState before = simulation.groups()[3];
  while (simulation.time() < end) {
    if (simulation.step().collapsed) return {};
    const GroupState now = simulation.groups()[3];
    curve.last = -dot(now.force, way);
    curve.peak = std::max(curve.peak, curve.last);
    curve.work -= dot(now.force + before.force, now.centre - before.centre) / 2;
    before = now;
  }
  EXPECT_EQ(simulation.statistics().unconverged_steps, 0);
  return curve;
}

TEST(Couplet, SpendsItsFractureEnergy) {
  for (const Meshes& meshes : {all_meshes[0], all_meshes[4]}) {
    for (const StageType type : {StageType::static_equilibrium, StageType::dynamic}) {
      SCOPED_TRACE(testing::PrintToString(meshes) + testing::PrintToString(type));
      Model model = couplet(
          meshes, {.normal_stiffness = 1e10, .tensile_strength = tension, .mode_i_energy = 10},
          true);
      model.stages[1] = {"second", type, 1, type == StageType::dynamic ? 2e-3 : 0.1};
      model.groups[3].motion = {.direction = {0, 0, 3e-4}, .displacement = "second"};
      Simulation simulation(model);
      simulation.keep_energy_balance();
      const Curve curve = follow_grip(simulation, {0, 0, 1}, 2);
      EXPECT_NEAR(curve.peak, tension * area, 0.01 * tension * area);
      EXPECT_NEAR(curve.work, 10 * area, 0.2 * area);
      EXPECT_NEAR(simulation.energy_balance().impact_loss, 10 * area, 0.2 * area);
      const InterfaceState joint = first_interface(simulation);
      EXPECT_NEAR(joint.area, area, 1e-12);
      EXPECT_NEAR(joint.damage, 1, 1e-12);
      EXPECT_NEAR(joint.opening, 3e-4, 1e-6);
    }
  }
}

TEST(Couplet, UnloadsTowardsTheOriginAndThenBearsCompressionAsBefore) {
  Model model = couplet({0, 0},
                        {.normal_stiffness = 1e10,
                         .tensile_strength = tension,
                         .compressive_strength = 3e5,
                         .mode_i_energy = 10},
                        true);
  model.signals["cycle"] = {TableWave{{0, 1, 1.2, 1.6, 2}, {0, 1.05e-4, 0.525e-4, -1e-5, -1e-4}}};
  model.groups[3].motion = {.direction = {0, 0, 1}, .displacement = "cycle"};
  Simulation simulation(model);
  // At half its strength it is 1e-4 open beyond the elastic 5e-6.
  for (const auto& [time, stress] :
       {std::pair(1.0, -5e4), std::pair(1.2, -2.5e4), std::pair(1.6, 1e5), std::pair(2.0, 3e5)}) {
    run_to(simulation, time);
    EXPECT_NEAR(first_interface(simulation).normal_force / area, stress, 100) << time;
  }
}

TEST(Couplet, PeaksInShearAtCohesionAndFrictionAndFallsToItsResidualFriction) {
  for (const Meshes& meshes : {all_meshes[0], all_meshes[4]}) {
    SCOPED_TRACE(testing::PrintToString(meshes));
    Model model = couplet(meshes,
                          {.normal_stiffness = 1e10,
                           .shear_stiffness = 4e9,
                           .tensile_strength = tension,
                           .shear_strength = cohesion,
                           .mode_i_energy = 10,
                           .mode_ii_energy = 100,
                           .residual_friction = 0.5},
                          true);
    model.groups[3].motion = {
        .shifts = {{"press", {0, 0, -4e-5}, "first"}, {"shear", {2.5e-3, 0, 0}, "second"}}};
    Simulation simulation(model);
    run_to(simulation, 1);
    const double normal = first_interface(simulation).normal_force;
    const Curve curve = follow_grip(simulation, {1, 0, 0}, 1.4);
    EXPECT_NEAR(curve.peak, cohesion * area + 0.7 * normal, 0.01 * curve.peak);
    EXPECT_NEAR(curve.last, 0.5 * first_interface(simulation).normal_force, 0.005 * curve.last);
    const double elastic = curve.last / area / 4e9;
    EXPECT_NEAR(curve.work - 0.5 * normal * (1e-3 - elastic / 2), 100 * area, 2 * area);
    EXPECT_NEAR(first_interface(simulation).shear_force, curve.last, 1);
  }
}

TEST(Couplet, BrickThatIsShornOffSlidesOnAsALooseOne) {
  Model model = couplet(
      {0, 0}, {.tensile_strength = 100, .shear_strength = 100, .residual_friction = 0.2}, false);
  model.gravity = {0, 0, -scene_gravity};
  model.stages[1] = {"second", StageType::dynamic, 0.1, 1e-3};
  model.loads = {
      on_bodies_of("upper", LoadType::acceleration, {10, 0, 0}, "")};  // it bears 7 + 2.5
  model.loads[0].stages = {"second"};
  Simulation simulation(model);
  run_to(simulation, 1.02);
  const double speed = all_bodies(simulation)[1].velocity[0];
  const BodyState upper = run_to(simulation, 1.09)[1];
  EXPECT_NEAR(upper.velocity[0] - speed, 8 * 0.07, 1e-3);
  EXPECT_NEAR(upper.centre[2], 0.03, 1e-6);
}

TEST(TiedFaces, PassThePatchTestInTension) {
  for (const ElementType type : {ElementType::hex8, ElementType::tet10}) {
    for (const SplitChoice split : {SplitChoice::never, SplitChoice::always}) {
      Model model = staged_world(1);
      model.gravity = {};
      model.contact.tied = true;
      model.parallel.split_bodies = split;
      model.groups = {body("lower", Kinematics::finite_element,
                           BoxShape{{0.1, 0.1, 0.05}, {3, 2, 2}, type}, {}),
                      body("upper", Kinematics::finite_element,
                           BoxShape{{0.1, 0.1, 0.05}, {2, 3, 1}, type}, {0, 0, 0.05})};
      model.loads = {holding("lower", "zmin", {false, false, true}),
                     holding("lower", "xmin", {true, false, false}),
                     holding("lower", "ymin", {false, true, false}),
                     holding("upper", "xmin", {true, false, false}),
                     holding("upper", "ymin", {false, true, false}),
                     {.name = "pull",
                      .group = "upper",
                      .side_set = "zmax",
                      .type = LoadType::pressure,
                      .value = -1e4}};
      Simulation simulation(model);
      run_to(simulation, 1);
      double error = 0;
      for (const Mat3& stress : simulation.fields().nodal_stress)
        error = std::max(error, frobenius_norm(stress - Mat3::diagonal({0, 0, 1e4})));
      EXPECT_LT(Communicator().max(error) / 1e4, 1e-6);
    }
  }
}

TEST(TiedFaces, TumbleAsOneBody) {
  for (const Kinematics kinematics : {Kinematics::rigid, Kinematics::finite_element}) {
    Model model = empty_world();
    model.gravity = {};
    model.contact.tied = true;
    model.groups = {brick("a", kinematics, {0.1, 0.1, 0.1}, {-0.05, 0, 0}, 2),
                    brick("b", kinematics, {0.1, 0.1, 0.1}, {0.05, 0, 0}, 3)};
    for (Group& group : model.groups) {
      group.angular_velocity = {0, 0, 12};
      group.velocity = cross(group.angular_velocity, group.position);
    }
    Simulation simulation(model);
    const std::vector<BodyState> bodies = run_to(simulation, 0.2);
    EXPECT_NEAR(norm(bodies[0].centre - bodies[1].centre), 0.1, 1e-5);
    EXPECT_NEAR(bodies[0].angular_velocity[2], 12, 0.01);
  }
}

}  // namespace
}  // namespace cairn::this_file
