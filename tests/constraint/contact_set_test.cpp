#include <gmock/gmock.h>

#include "constraint/balls.hpp"

namespace cairn::this_file {
namespace {

TEST(ContactSet, HasWhatCouldCloseInTheStepWithItsGapAndItsRowOfH) {
  const std::vector gaps{-2e-4, 1e-3, 0.5};
  StagedScene scene(balls_over_floor(gaps, 2));
  scene.find();
  const ContactSet& set = scene.contacts;
  ASSERT_EQ(count_contacts(scene), 2);
  EXPECT_NEAR(set.deepest_overlap, 2e-4, 1e-15);
  std::vector<Vec3> velocities;
  set.relative_velocities({scene.world, scene.bodies.velocities()}, velocities);
  for (int c = 0; c < set.size(); ++c) {
    EXPECT_NEAR(set.counted_gap(c), gaps[ball_of(set, c)], 1e-15);
    EXPECT_TRUE(is_near(velocities[c], {0, 0, -2}, 1e-14));
    EXPECT_TRUE(is_near(set.in_space(c, {0, 0, 1}), {0, 0, 1}, 1e-15));
  }
}

TEST(ContactSet, KeepsEveryArrayInStepWithItsContacts) {
  StagedScene scene(balls_over_floor(std::vector(9, 0.0)));
  scene.find();
  ContactSet& set = scene.contacts;
  static_cast<ContactArrays&>(set) = {};
  std::vector<char> stays;
  for (int c = 0; c < set.size(); ++c) {
    const double mark = ball_of(set, c);
    stays.push_back(ball_of(set, c) % 2 == 1 ? 1 : 0);
    for (auto* array : {&set.histories, &set.couple_histories})
      array->emplace_back().push({mark, 0, 0});
    for (auto* array : {&set.plastic_indentations, &set.spring_slacks, &set.admissible_closures})
      array->push_back(mark);
    for (auto* array : {&set.last_velocities, &set.arcs}) array->emplace_back(mark, 0, 0);
    set.bonded.push_back(static_cast<char>(mark));
    set.offsets.push_back({mark});
  }
  set.keep(Selection(stays));
  EXPECT_EQ(count_contacts(scene), 4);
  ASSERT_EQ(set.rows.size(), set.size());
  for (int c = 0; c < set.size(); ++c) {
    EXPECT_EQ(set.rows.ends()[c].first, set[c].first_body);
    EXPECT_THAT((std::vector{set.histories[c].last()[0], set.couple_histories[c].last()[0],
                             set.plastic_indentations[c], set.spring_slacks[c],
                             set.admissible_closures[c], set.last_velocities[c][0], set.arcs[c][0],
                             1.0 * set.bonded[c], set.offsets[c].ignored}),
                testing::Each(ball_of(set, c)));
  }
}

TEST(ContactSet, BondsWhatTouchesAtTheStartAndStoresHalfKTimesTheSquareInASpring) {
  Model model = balls_over_floor({-1e-4, 5e-4});
  model.contact.cohesion = 1;
  model.contact.stiffness = 1e4;
  StagedScene scene(model);
  scene.find(1e-3);
  ASSERT_EQ(count_contacts(scene), 2);
  for (int c = 0; c < scene.contacts.size(); ++c)
    EXPECT_EQ(scene.contacts.bonded[c] != 0, ball_of(scene.contacts, c) == 0);
  const double energy =
      spring_energies(scene.contacts, std::vector<Vec3>(scene.contacts.size())).normal;
  EXPECT_NEAR(scene.ranks.sum(energy), 1e4 * 1e-4 * 1e-4 / 2, 1e-15);
}

}  // namespace
}  // namespace cairn::this_file
