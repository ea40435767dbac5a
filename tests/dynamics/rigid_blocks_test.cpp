#include <gtest/gtest.h>

#include <numbers>

#include "dynamics/scenes.hpp"

namespace cairn::this_file {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

TEST(RigidBlocks, SlenderBlockRocksAsHousnerFound) {
  // G. W. Housner, "The behavior of inverted pendulum structures during earthquakes":
  // θ = α − (α − θ₀) cosh p t, with tan α = b / h and p² = 3 g / 4 R, for a small α.
  const double half_width = 0.05;
  const double half_height = 0.5;
  const double alpha = std::atan(half_width / half_height);
  const double diagonal = std::hypot(half_width, half_height);
  const double p = std::sqrt(3 * scene_gravity / (4 * diagonal));
  const double start = 0.6 * alpha;

  Model model = empty_world();
  model.contact.friction = 0.8;
  const Vec3 centre = diagonal * Vec3{-std::sin(alpha - start), 0, std::cos(alpha - start)};
  model.groups = {plane("floor"),
                  body("block", Kinematics::rigid, BoxShape{{0.1, 0.3, 1}}, centre)};
  model.groups[1].rotation = {0, start / radians_per_degree, 0};
  Simulation simulation(model);

  const double impact = std::acosh(alpha / (alpha - start)) / p;
  for (const double share : {0.25, 0.5, 0.75, 0.995}) {
    const double tilt = start - turned(run_to(simulation, share * impact)[0]);
    EXPECT_NEAR(tilt, alpha - (alpha - start) * std::cosh(p * simulation.time()), 0.002 * start);
  }
}

TEST(RigidBlocks, TenStackedFlushStandStill) {
  Model model = three_cubes();
  model.time.step = 1e-3;
  model.groups[1].kinematics = Kinematics::rigid;
  model.groups[1].array.count[2] = 10;
  Simulation simulation(model);
  const auto boxes = run_to(simulation, 10);
  for (int i = 0; i < 10; ++i) {
    EXPECT_TRUE(is_near(boxes[i].centre, {0, 0, 0.05 + 0.1 * i}, 1e-6));
    EXPECT_LT(turned(boxes[i]), 1e-6);
  }
  EXPECT_NEAR(simulation.groups()[1].force[2], 100, 1e-6);
}

/// Two pairs of cards that lean together, a card across them, and a third pair on that.
Model house_of_cards(double friction) {
  const double length = 0.09;
  const double thickness = 0.001;
  const double sine = std::sin(25 * radians_per_degree);
  const double cosine = std::cos(25 * radians_per_degree);
  const double storey = length * cosine + thickness * sine;
  const double half_span = length * sine + thickness * cosine;

  Model model = empty_world();
  model.time.step = 1e-3;
  model.contact.friction = friction;
  model.groups = {plane("table"), body("roof", Kinematics::rigid, BoxShape{{0.11, 0.06, thickness}},
                                       {0, 0, storey + thickness / 2})};
  const double apart = half_span + 0.002;
  for (const Vec3& ridge :
       {Vec3{-apart, 0, 0}, Vec3{apart, 0, 0}, Vec3{0, 0, storey + thickness}}) {
    for (const double side : {-1.0, 1.0}) {
      model.groups.push_back(body("card " + std::to_string(model.groups.size()), Kinematics::rigid,
                                  BoxShape{{thickness, 0.06, length}},
                                  ridge + Vec3{side * half_span / 2, 0, storey / 2}));
      model.groups.back().rotation = {0, -25 * side, 0};
    }
  }
  return model;
}

TEST(RigidBlocks, HouseOfCardsStandsWithFrictionAndFallsWithout) {
  Simulation rough(house_of_cards(0.8));
  const auto start = all_bodies(rough);
  const auto standing = run_to(rough, 2);
  for (std::size_t i = 0; i < start.size(); ++i) {
    EXPECT_TRUE(is_near(standing[i].centre, start[i].centre, 1e-5)) << "card " << i;
  }

  Simulation smooth(house_of_cards(0.1));
  for (const BodyState& card : run_to(smooth, 1)) EXPECT_LT(card.centre[2], 0.01) << card.id;
}

TEST(RigidBlocks, SlideToCoulombsDistanceOnObstaclesOfEveryFacetedShape) {
  const auto sheet = std::make_shared<const std::vector<Triangle>>(std::vector<Triangle>{
      {{{-1, -1, 0}, {2, -1, 0}, {-1, 1.5, 0}}}, {{{2, 1.5, 0}, {2, -1, 0}, {-1, 1.5, 0}}}});
  const ConvexShape wedge{{{-1, -1, 0}, {4, 0, 0}, {-1, 1, 0}, {0, 0, -1}}};
  Group slabs = obstacle("floor", BoxShape{{0.2, 1, 0.1}}, {0, 0, -0.05});
  slabs.array = {{6, 1, 1}, {0.2, 0, 0}};
  for (const Group& floor : {obstacle("floor", SurfaceShape{sheet}), obstacle("floor", wedge),
                             slabs, obstacle("floor", PipeShape{1.5, 3, 1, 3}, {1.8, 0, -0.5})}) {
    for (const Kinematics kinematics : {Kinematics::rigid, Kinematics::pseudo_rigid}) {
      Model model = empty_world();
      model.groups = {floor, body("slab", kinematics, BoxShape{{0.1, 0.1, 0.02}}, {0, 0, 0.01})};
      model.groups[1].velocity = {2, 0, 0};
      Simulation simulation(model);
      // v² / 2 μ g, within a step's travel
      EXPECT_TRUE(is_near(run_to(simulation, 0.7)[0].centre, {4.0 / 6, 0, 0.01}, 1e-3));
    }
  }
}

}  // namespace
}  // namespace cairn::this_file
