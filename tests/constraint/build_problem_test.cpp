#include <gmock/gmock.h>

#include "constraint/balls.hpp"

namespace cairn::this_file {
namespace {

constexpr double h = 1e-3;

TEST(BuildProblem, LetsAContactCloseItsGapAndNoMore) {
  const std::vector gaps{0.0, 4e-4, 9e-4};
  StagedScene scene(balls_over_floor(gaps, 1));
  scene.find();
  const ContactProblem problem = scene.build();
  ASSERT_EQ(count_contacts(scene), 3);
  for (int c = 0; c < problem.size(); ++c) {
    const double gap = gaps[ball_of(scene.contacts, c)];
    EXPECT_TRUE(is_near(problem.free_velocity[c], {0, 0, -1 - h * scene_gravity + gap / h}, 1e-12));
    EXPECT_EQ(problem.friction[c], 0.3);
    // 1 / m, and 1 / m + r² / I across the normal.
    const Mat3 block = Mat3::diagonal(Vec3{3.5, 3.5, 1} / ball_mass);
    EXPECT_LT(frobenius_norm(problem.delassus.diagonal()[c] - block), 1e-12);
  }
}

TEST(BuildProblem, DropsWhatNoImpulseCouldCloseUnlessTheSolverWantsAll) {
  for (const bool keeps_distant : {false, true}) {
    StagedScene scene(balls_over_floor({0, 5e-3}));
    scene.options.keeps_distant = keeps_distant;
    scene.find(1e-2);
    ASSERT_EQ(count_contacts(scene), 2);
    EXPECT_EQ(scene.ranks.count(scene.build().size()), keeps_distant ? 2 : 1);
    EXPECT_EQ(count_contacts(scene), keeps_distant ? 2 : 1);
  }
}

TEST(BuildProblem, AsksForNewtonsReboundOfAContactThatStrikes) {
  Model model = balls_over_floor({0}, 2);
  model.gravity = {};
  model.contact.restitution = 0.5;
  StagedScene scene(model);
  scene.find();
  const ContactProblem problem = scene.build();
  ASSERT_EQ(count_contacts(scene), 1);
  // U ≥ 0 then means a parting speed of e times that of approach.
  for (const Vec3& free : problem.free_velocity) EXPECT_NEAR(free[2], -(1 + 0.5) * 2, 1e-12);
}

TEST(BuildProblem, AddsASpringsComplianceToW) {
  Model model = balls_over_floor({0});
  model.contact.stiffness = 1e5;
  StagedScene scene(model);
  scene.find();
  const ContactProblem problem = scene.build();
  ASSERT_EQ(count_contacts(scene), 1);
  for (const Mat3& block : problem.delassus.diagonal())
    EXPECT_NEAR(block[2][2], 1 / ball_mass + 1 / (h * h * 1e5), 1e-12);
}

TEST(BuildProblem, PutsTheCouplesAfterTheContactsAndTheJointsLast) {
  Model model = balls_over_floor({0, 0});
  model.contact.rolling_friction = 0.01;
  model.joints = {{.name = "pin", .groups{"ball 1"}, .point{1, 0, ball_radius}}};
  StagedScene scene(model);
  scene.find();
  const ContactProblem problem = scene.build();
  const int contacts = scene.contacts.size();
  ASSERT_NE(problem.laws, nullptr);
  for (int c = 0; c < contacts; ++c) EXPECT_EQ(scene.problem.couple_row(c), contacts + c);
  EXPECT_EQ(scene.problem.first_joint_row(), 2 * contacts);
  EXPECT_EQ(scene.ranks.count(problem.size()), 2 + 2 + 1);
  EXPECT_EQ(std::ssize(scene.problem.guess), problem.size());
}

TEST(TakeSolution, BreaksABondThatOpensAtItsLimitAndDeepensAContactThatIsCrushed) {
  Model model = balls_over_floor({0, 0});
  model.contact.cohesion = 2;
  model.contact.crushing_force = 5;
  StagedScene scene(model);
  scene.find();
  scene.build();
  ContactSet& set = scene.contacts;
  std::vector<Vec3> impulses;
  std::vector<Vec3> velocities;
  for (int c = 0; c < set.size(); ++c) {
    impulses.emplace_back(0, 0, ball_of(set, c) == 0 ? -2 * h : 5 * h);
    velocities.emplace_back(0, 0, ball_of(set, c) == 0 ? 0.1 : -0.3);
  }
  take_solution(scene.problem, impulses, velocities, set, scene.joints);
  ASSERT_EQ(count_contacts(scene), 2);
  for (int c = 0; c < set.size(); ++c) {
    EXPECT_EQ(set.bonded[c], ball_of(set, c));
    EXPECT_NEAR(set.plastic_indentations[c], ball_of(set, c) * 0.3 * h, 1e-17);
  }
}

}  // namespace
}  // namespace cairn::this_file
