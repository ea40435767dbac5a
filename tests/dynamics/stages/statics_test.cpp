#include <gmock/gmock.h>

#include <numbers>

#include "core/error.hpp"
#include "dynamics/stages/staged_scenes.hpp"

namespace cairn::this_file {
namespace {

constexpr Kinematics rigid = Kinematics::rigid;
constexpr Kinematics finite_element = Kinematics::finite_element;
constexpr std::array all_kinematics{rigid, Kinematics::pseudo_rigid, finite_element};

/// Stones that do not slide, on a centre line of radius 1 between two abutments.
Model arch(int stones, double degrees, double thickness) {
  Model model = staged_world(0.1);
  model.contact.friction = 2;
  const double each = degrees * std::numbers::pi / 180 / stones;
  for (int stone = -1; stone <= stones; ++stone) {
    ConvexShape shape;
    for (const int side : {0, 1}) {
      const double angle = (stone + side - stones / 2.0) * each;
      for (const double radius : {1 - thickness / 2, 1 + thickness / 2}) {
        for (const double y : {0.0, 0.3})
          shape.vertices.emplace_back(radius * std::sin(angle), y, radius * std::cos(angle));
      }
    }
    const bool is_abutment = stone < 0 || stone == stones;
    const std::string name = "stone " + std::to_string(stone);
    model.groups.push_back(body(name, is_abutment ? Kinematics::obstacle : rigid, shape, {}));
    if (!is_abutment)
      model.loads.push_back(
          on_bodies_of(name, LoadType::acceleration, {scene_gravity, 0, 0}, "second"));
  }
  return model;
}

// Oppenheim, "The masonry arch as a four-link mechanism under base motion".
TEST(Statics, OppenheimsArchGivesWayAtItsAcceleration) {
  EXPECT_NEAR(collapse_in_second_stage(arch(7, 157.5, 0.15)), 0.370, 0.0037);
}

// Milankovitch's least thickness is 0.1075.
TEST(Statics, SemicircularArchStandsOnlyAboveItsLeastThickness) {
  for (const double thickness : {0.110, 0.105}) {
    Model model = arch(36, 180, thickness);
    model.stages.pop_back();
    Simulation simulation(model);
    run_to_end(simulation);
    EXPECT_EQ(has_collapsed(simulation), thickness < 0.1075);
    EXPECT_EQ(simulation.mechanism().has_value(), thickness < 0.1075);
  }
}

Model block_on_floor(Kinematics kinematics, double friction) {
  Model model = staged_world();
  model.contact.friction = friction;
  model.groups = {plane("floor"), brick("block", kinematics, {0.1, 0.2, 0.2}, {0, 0, 0.1}, 2)};
  return model;
}

TEST(Statics, BlockSlidesAtItsFrictionOrTopplesAtItsSlenderness) {
  for (const Kinematics kinematics : all_kinematics) {
    for (const double friction : {0.3, 0.8}) {
      Model model = block_on_floor(kinematics, friction);
      model.loads = {
          on_bodies_of("block", LoadType::acceleration, {scene_gravity, 0, 0}, "second")};
      const double limit = std::min(friction, 0.5);
      EXPECT_NEAR(collapse_in_second_stage(model), limit, 0.005 * limit);
    }
  }
}

TEST(Statics, BlockIsCarriedByATiltingTableUntilItSlides) {
  for (const Kinematics kinematics : all_kinematics) {
    Model model = block_on_floor(kinematics, 0.3);
    model.signals["tilt"] = {ConstantWave{1}, 1, 1};
    model.groups[0].motion = {
        .axis = {0, 1, 0}, .origin = {-0.3, 0, 0}, .angular_velocity = "tilt"};
    model.probes = {{.name = "centre", .group = "block", .relative_to = "floor"}};
    Simulation simulation(model);
    run_to_end(simulation);
    EXPECT_NEAR(std::tan(simulation.time() - 1), 0.3, 0.0015);
    EXPECT_LT(norm(simulation.probes()[0].displacement), 1e-5);
  }
}

TEST(Statics, StackCrossesItsClearancesAndThenStaysStill) {
  for (const Kinematics kinematics : all_kinematics) {
    Model model = staged_world();
    model.materials["stone"].damping = 0;
    model.stages[1] = {"second", StageType::dynamic, 0.05, 1e-3};
    model.groups = {plane("floor"), brick("stack", kinematics, {0.1, 0.1, 0.1}, {0, 0, 0.35}, 2)};
    model.groups[1].array = {{1, 1, 3}, {0, 0, 0.11}};
    Simulation simulation(model);
    simulation.keep_energy_balance();
    const std::vector<BodyState> rested = run_to(simulation, 1);
    for (int b = 0; b < 3; ++b) {
      EXPECT_TRUE(is_near(rested[b].centre, {0, 0, 0.05 + 0.1 * b}, 2e-6));
      EXPECT_NEAR(rested[b].stress[2][2], -1000 * (2.5 - b), 1);
    }
    EXPECT_NEAR(simulation.groups()[0].force[2], -30, 3e-3);
    while (simulation.steps() < simulation.total_steps()) {
      simulation.step();
      EXPECT_LT(simulation.energies().kinetic, 1e-10 * 30 * 0.3);
    }
    EXPECT_EQ(simulation.time(), 1.05);
    EXPECT_LT(simulation.findings().energy.gain, 1e-8);
  }
}

TEST(Statics, PendulumHangsAlongTheForcesOnIt) {
  Model model = staged_world();
  model.groups = {brick("bob", rigid, {0.1, 0.1, 0.1}, {0, 0, -0.5})};
  model.joints = {{.name = "pivot", .groups = {"bob"}}};
  model.loads = {on_bodies_of("bob", LoadType::force, {7.5, 0, 0}, "second")};
  Simulation simulation(model);
  EXPECT_TRUE(is_near(run_to(simulation, 2)[0].centre, {0.3, 0, -0.4}, 1e-4));
  EXPECT_FALSE(has_collapsed(simulation));
}

// The tip of an elastica under a load of E I / L² drops by 0.30172 L (Bisshopp and Drucker).
TEST(Statics, CantileverBendsAsTheElasticaDoes) {
  Model model = staged_world();
  model.gravity = {};
  model.materials["stone"].poisson_ratio = 0;
  model.groups = {body("beam", finite_element,
                       BoxShape{{1, 0.02, 0.02}, {20, 1, 1}, ElementType::hex20}, {0.5, 0, 0})};
  model.groups[0].formulation = Formulation::total_lagrangian;
  model.loads = {holding("beam", "xmin"),
                 on_bodies_of("beam", LoadType::force, {0, 0, -1e9 * 1.6e-7 / 12}, "second")};
  model.loads[1].side_set = "xmax";
  model.probes = {{.name = "tip", .group = "beam", .point = Vec3{1, 0, 0}}};
  Simulation simulation(model);
  run_to(simulation, 2);
  EXPECT_NEAR(simulation.probes()[0].displacement[2], -0.30172, 1e-3);
}

TEST(Stages, SupportHoldsOnlyInItsOwnStages) {
  for (const SplitChoice split : {SplitChoice::never, SplitChoice::always}) {
    for (const Formulation formulation :
         {Formulation::corotational, Formulation::total_lagrangian}) {
      Model model = staged_world();
      model.gravity = {};
      model.parallel.split_bodies = split;
      model.materials["stone"].poisson_ratio = 0;
      model.stages.push_back(static_stage("third"));
      model.groups = {brick("bar", finite_element, {0.1, 0.1, 0.1}, {}, 3)};
      model.groups[0].formulation = formulation;
      model.loads = {holding("bar", "zmin"), holding("bar", "zmax"),
                     on_bodies_of("bar", LoadType::force, {0, 0, 50}, "")};
      model.loads[1].type = LoadType::velocity;
      model.loads[1].vector = {0, 0, 1e-6};
      model.loads[1].stages = {"second"};
      model.loads[2].side_set = "zmax";
      model.loads[2].stages = {"first"};
      Simulation simulation(model);
      for (const auto& [time, force] : {std::pair(1, 50), std::pair(2, 150), std::pair(3, 0)}) {
        run_to(simulation, time);
        EXPECT_NEAR(simulation.loads()[0].force[2], -force, 0.01);
        EXPECT_NEAR(simulation.loads()[1].force[2], time == 2 ? force : 0, 0.01);
      }
    }
  }
}

/// A bolt whose ends are tied to two rigid plates clamps two posts between those. Of a pull on a
/// plate it then takes the share of its own stiffness, a third.
TEST(Stages, BoltIsTightenedToItsTensionAndThenKeepsItsLength) {
  Model model = staged_world();
  model.gravity = {};
  model.materials["stone"].poisson_ratio = 0;
  const BoxShape bar{{0.02, 0.02, 0.1}, {1, 1, 4}};
  model.groups = {plane("floor"), body("bolt", finite_element, bar, {0, 0, 0.05}),
                  body("posts", finite_element, bar, {-0.04, 0, 0.05}),
                  brick("plate", rigid, {0.1, 0.1, 0.02}, {0, 0, 0.11})};
  model.groups[2].array = {{2, 1, 1}, {0.08, 0, 0}};
  model.contact.pairs = {{.name = "foot", .groups = {"bolt", "floor"}, .tied = true},
                         {.name = "head", .groups = {"bolt", "plate"}, .tied = true}};
  model.loads = {{.name = "nut", .group = "bolt", .type = LoadType::pretension, .value = 90},
                 on_bodies_of("plate", LoadType::force, {0, 0, 60}, "second")};
  Simulation simulation(model);
  for (const auto& [time, bolt, post] : {std::array{1, 90, -45}, std::array{2, 110, -25}}) {
    const std::vector<BodyState> bodies = run_to(simulation, time);
    EXPECT_NEAR(bodies[0].stress[2][2] * 4e-4, bolt, 0.02);
    EXPECT_NEAR(bodies[1].stress[2][2] * 4e-4, post, 0.02);
    EXPECT_NEAR(norm(simulation.loads()[0].force), bolt, 0.02);
  }
}

TEST(Statics, RigidBodyThatIsSqueezedIsAFailureAndNoCollapse) {
  Model model = block_on_floor(rigid, 0.3);
  model.groups.push_back(plane("press", {0, 0, -1}, {0, 0, 0.21}));
  model.groups.back().motion = {.direction = {0, 0, -0.02}, .displacement = "second"};
  Simulation simulation(model);
  EXPECT_THAT([&] { simulation.run_until(2); },
              testing::ThrowsMessage<RunError>(testing::HasSubstr("not known to be a collapse")));
  EXPECT_NEAR(simulation.time(), 1.5, 0.01);
  EXPECT_FALSE(has_collapsed(simulation));
}

}  // namespace
}  // namespace cairn::this_file
