#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "dynamics/scenes.hpp"
#include "support/refusal.hpp"

namespace cairn::this_file {
namespace {

using Kinematics::finite_element, Kinematics::pseudo_rigid, Kinematics::rigid;
using testing::HasSubstr;

/// Every kind with every shape that it takes. Each reaches 0.05 above and below its centre.
std::vector<Group> every_sort() {
  const BoxShape box{{0.1, 0.1, 0.1}, {2, 2, 2}};
  const ConvexShape frustum{{{-0.06, -0.06, -0.05},
                             {0.06, -0.06, -0.05},
                             {0.06, 0.06, -0.05},
                             {-0.06, 0.06, -0.05},
                             {-0.03, -0.03, 0.05},
                             {0.03, -0.03, 0.05},
                             {0.03, 0.03, 0.05},
                             {-0.03, 0.03, 0.05}}};
  std::vector<Group> sorts{body("", finite_element, box, {})};
  for (const Kinematics kinematics : {pseudo_rigid, rigid}) {
    for (const Shape& shape :
         std::vector<Shape>{box, frustum, SphereShape{0.05}, EllipsoidShape{{0.12, 0.1, 0.05}}}) {
      sorts.push_back(body("", kinematics, shape, {}));
    }
  }
  return sorts;
}

/// Every sort lands on every sort, a pair to a column.
Model all_pairs() {
  Model model = empty_world();
  model.groups = {plane("floor")};
  const std::vector<Group> sorts = every_sort();
  for (int i = 0; i < std::ssize(sorts); ++i) {
    for (int j = 0; j < std::ssize(sorts); ++j) {
      for (const auto& [sort, height] : {std::pair{i, 0.05}, {j, 0.151}}) {
        model.groups.push_back(sorts[sort]);
        model.groups.back().name = std::to_string(model.groups.size());
        model.groups.back().position = {0.3 * i, 0.3 * j, height};
      }
    }
  }
  return model;
}

TEST(MixedBodies, EveryKindAndShapeCarriesEveryOther) {
  for (const SolverMethod method : {SolverMethod::pqn, SolverMethod::gauss_seidel}) {
    Model model = all_pairs();
    model.solver.method = method;
    Simulation simulation(model);
    simulation.run_until(0.1);
    // A stiff body rings after it lands, with a sign that changes at each step.
    const std::vector<GroupState> before = simulation.groups();
    simulation.step();
    const std::vector<GroupState> groups = simulation.groups();
    for (std::size_t g = 1; g < groups.size(); ++g) {
      const double shift =
          std::holds_alternative<ConvexShape>(model.groups[g].shape) ? -0.15 / 14 : 0;
      EXPECT_NEAR(groups[g].centre[2], (g % 2 == 1 ? 0.05 : 0.15) + shift, 2e-6) << "group " << g;
      const double force = (before[g].force[2] + groups[g].force[2]) / 2;
      EXPECT_NEAR(force / (groups[g].mass * scene_gravity), 1, 1e-3) << "group " << g;
    }
  }
}

TEST(MixedBodies, MoveAlikeOnAnyCountOfRanks) {
  Model model = empty_world();
  model.solver.tolerance = 1e-14;
  model.groups = {plane("floor")};
  for (Group sort : every_sort()) {  // a leaning column, which falls apart
    const auto level = static_cast<double>(model.groups.size() - 1);
    sort.name = std::to_string(level);
    sort.position = {0.004 * level, 0.003 * level, 0.05 + 0.1001 * level};
    model.groups.push_back(sort);
  }
  const Communicator alone(MPI_COMM_SELF);
  Simulation serial(model, alone);
  Simulation shared(model);
  const auto expected = run_to(serial, 0.1, alone);
  const auto found = run_to(shared, 0.1);
  EXPECT_GT(norm(expected.back().velocity), 1e-2);
  for (std::size_t b = 0; b < found.size(); ++b) {
    EXPECT_TRUE(is_near(found[b].centre, expected[b].centre, 1e-7)) << "body " << b;
  }
}

Model poured_balls() {
  Model model = empty_world();
  model.time.step = 1e-3;
  model.groups = {ball("balls", {}), cube("cube", {2, 0, 1}),
                  obstacle("post", SphereShape{0.1}, {0, 0, 5})};
  model.groups[0].pour = Pour{40, {0, 0, 5}, {0.35, 0.35, 5.12}, 7};
  model.groups[0].velocity = {0.1, 0.1, -1};
  return model;
}

TEST(Pour, BodiesEnterTheBoxAsRoomAppearsWithoutOverlap) {
  Simulation simulation(poured_balls());
  EXPECT_EQ(simulation.starting_overlaps().count, 0);
  EXPECT_THAT(simulation.groups()[0].bodies, testing::AnyOf(7, 8));  // nine places, less the post's
  for (const BodyState& body : simulation.bodies()) {
    EXPECT_EQ(body.group == 1, body.id == 40);
    if (body.group == 1) continue;
    EXPECT_EQ(
        componentwise_min(componentwise_max(body.centre, {0.05, 0.05, 5.05}), {0.3, 0.3, 5.07}),
        body.centre);
  }
  const auto bodies = run_to(simulation, 1);
  EXPECT_EQ(simulation.groups()[0].bodies, 40);
  EXPECT_LT(simulation.statistics().penetration_max, 1e-6);
  EXPECT_NEAR(bodies[40].centre[2], 1 - scene_gravity / 2,
              1e-9);  // the cube kept its state throughout
}

TEST(Pour, DependsOnItsSeedButNotOnTheRanks) {
  Model model = poured_balls();
  const Communicator alone(MPI_COMM_SELF);
  Simulation serial(model, alone);
  Simulation shared(model);
  ++model.groups[0].pour->seed;
  Simulation other(model);
  const auto expected = run_to(serial, 1, alone);
  const auto found = run_to(shared, 1);
  for (int b = 0; b < 40; ++b) EXPECT_TRUE(is_near(found[b].centre, expected[b].centre, 1e-6));
  EXPECT_FALSE(is_near(run_to(other, 1)[0].centre, expected[0].centre, 1e-3));
}

TEST(Pour, FindsTheRoomBesideLargeOrHollowShapes) {
  const auto placed = [](const Group& other, const Shape& shape, const Vec3& lower,
                         const Vec3& upper) {
    Model model = empty_world();
    model.groups = {body("poured", rigid, shape, {}), other};
    model.groups[0].pour = Pour{1, lower, upper};
    return Simulation(model).groups()[0].bodies;
  };
  const Group floor = obstacle("floor", BoxShape{{2, 2, 1}}, {0, 0, -0.5});
  const BoxShape plate{{0.3, 0.3, 0.02}};
  EXPECT_EQ(placed(floor, plate, {0, 0, 0.02}, {0.3, 0.3, 0.04}), 1);
  EXPECT_EQ(placed(floor, plate, {0, 0, -0.001}, {0.3, 0.3, 0.019}), 0);
  EXPECT_EQ(placed(obstacle("pipe", PipeShape{0.2, 0.01, 1}), BoxShape{{0.02, 0.02, 0.5}},
                   {0, 0, 0}, {0.08, 0.08, 0.5}),
            1);
  const Group boulder = body("boulder", rigid, SphereShape{1}, {});
  EXPECT_EQ(placed(boulder, SphereShape{0.02}, {0.7, 0.7, 0.7}, {0.8, 0.8, 0.8}), 1);
  EXPECT_EQ(placed(boulder, SphereShape{0.02}, {0.4, 0.4, 0.4}, {0.5, 0.5, 0.5}), 0);
}

TEST(Pour, RefusesABoxThatHoldsNoBody) {
  Model model = poured_balls();
  model.groups[0].pour->upper[1] = 0.09;
  EXPECT_THAT(
      refusal([&] { const Simulation simulation(model); }),
      HasSubstr("Bodies/balls/Pour/Upper: the box is 0.09 long in y, and a body needs 0.1"));
}

TEST(Start, ShallowOverlapsAreListedWithTheirIdsAndDepthsAndThenRemoved) {
  Model model = empty_world();
  model.gravity = {};
  model.groups = {plane("floor"), ball("low", {0, 0, 0.049}), ball("high", {0, 0, 0.146}),
                  cube("cube", {0.098, 0, 0.146})};
  Simulation simulation(model);
  const StartingOverlaps& overlaps = simulation.starting_overlaps();
  const auto overlap = [](long long body, long long other, double deep) {
    return testing::FieldsAre(body, testing::_, other, testing::_,
                              testing::DoubleNear(deep, 1e-12));
  };
  EXPECT_EQ(overlaps.count, 3);
  EXPECT_THAT(overlaps.deepest, testing::ElementsAre(overlap(1, 0, 0.003), overlap(2, 1, 0.002),
                                                     overlap(0, -1, 0.001)));
  simulation.run_until(0.02);
  EXPECT_LT(simulation.step().penetration, 2e-5);
  EXPECT_LT(simulation.energies().kinetic, 1e-12);
}

TEST(Start, DeepOverlapsAreRefusedWithTheirIdsAndDepths) {
  const BoxShape big{{1, 1, 1}};
  const std::vector<std::tuple<Group, Group, std::string>> cases{
      {ball("a", {}), ball("b", {0.04, 0, 0}),
       "body 1 starts deep inside body 0 of 'a'; they overlap by 0.06"},
      {ball("a", {}), ball("b", {}), "they overlap by 0.1"},
      {obstacle("a", big), ball("b", {0.3, 0, 0}),
       "body 0 starts deep inside the obstacle 'a'; they overlap by 0.25"},
      {obstacle("a", big), cube("b", {0, 0.3, 0}), "they overlap by 0.25"},
      {obstacle("a", SphereShape{1}), cube("b", {}), "deep inside the obstacle 'a'"},
      {body("a", rigid, big, {}), body("b", pseudo_rigid, big, {0, 0, 0.4}), "they overlap by 0.6"},
      {plane("a"), ball("b", {0, 0, -1}),
       "behind the plane 'a', which is solid on that side; they overlap by 1.05"}};
  for (const auto& [first, second, message] : cases) {
    Model model = empty_world();
    model.groups = {first, second};
    EXPECT_THAT(refusal([&] { const Simulation simulation(model); }), HasSubstr(message));
  }
}

}  // namespace
}  // namespace cairn::this_file
