#include <gmock/gmock.h>

#include <algorithm>

#include "constraint/balls.hpp"

namespace cairn::this_file {
namespace {

/// Ball b had the impulse b + 1, a bond if b is odd, and an indentation of b mm.
void remember_marks(StagedScene& scene) {
  scene.find();
  ContactSet& set = scene.contacts;
  std::vector<Vec3> impulses;
  for (int c = 0; c < set.size(); ++c) {
    impulses.emplace_back(0, 0, 1 + ball_of(set, c));
    set.bonded[c] = static_cast<char>(ball_of(set, c) % 2);
    set.plastic_indentations[c] = 1e-3 * ball_of(set, c);
  }
  scene.history.remember(set, impulses);
  set.clear();
}

void expect_marks(StagedScene& scene, double ratio = 1) {
  scene.find();
  const ContactSet& set = scene.contacts;
  EXPECT_EQ(count_contacts(scene), 5);
  for (int c = 0; c < set.size(); ++c) {
    EXPECT_TRUE(is_near(set.histories[c].last(), {0, 0, ratio * (1 + ball_of(set, c))}, 1e-14));
    EXPECT_EQ(set.bonded[c], ball_of(set, c) % 2);
    EXPECT_NEAR(set.plastic_indentations[c], 1e-3 * ball_of(set, c), 1e-17);
  }
}

Model crushable_balls() {
  Model model = balls_over_floor(std::vector(5, 0.0));
  model.contact.crushing_force = 1;
  return model;
}

TEST(ContactHistory, GivesTheNextStepsContactsWhatTheLastOnesHadAsOftenAsAsked) {
  StagedScene scene(crushable_balls());
  remember_marks(scene);
  expect_marks(scene);
  ASSERT_TRUE(scene.history.is_whole());
  expect_marks(scene);
}

TEST(ContactHistory, MayBeTakenAwayAndGivenBackInAnyOrder) {
  StagedScene scene(crushable_balls());
  remember_marks(scene);
  std::vector<ContactMemory> memories = scene.history.take();
  scene.history.for_each_memory([](const ContactMemory& /*left*/) { ADD_FAILURE(); });
  EXPECT_EQ(scene.ranks.count(std::ssize(memories)), 5 + 4);  // the first has no indentation
  std::ranges::reverse(memories);
  scene.history.assign(memories, scene.ranks);
  expect_marks(scene);
}

TEST(ContactHistory, ScalesImpulsesWithTheStepButNotLengths) {
  StagedScene scene(crushable_balls());
  remember_marks(scene);
  scene.history.rescale_impulses(0.25);
  expect_marks(scene, 0.25);
}

TEST(ContactHistory, TakesUpAnInterferenceAtItsRateAndKeepsWhatIsIgnored) {
  StagedScene scene(balls_over_floor({-1e-3}));
  scene.find();
  std::vector<ContactMemory> memories;
  for (const Contact& contact : scene.contacts.contacts) {
    const OverlapOffset offset{.ignored = 3e-4, .pending = 7e-4, .rate = 4e-4};
    memories.push_back({contact.pair, contact.geometry.key, {}, {}, offset.history()});
  }
  scene.history.assign(memories, scene.ranks);
  EXPECT_TRUE(scene.history.has_offsets());
  for (const double overlap : {0.0, 4e-4, 7e-4, 7e-4}) {
    scene.find();
    EXPECT_NEAR(scene.contacts.deepest_overlap, overlap, 1e-15);
    scene.history.remember(scene.contacts, std::vector<Vec3>(scene.contacts.size()));
  }
}

}  // namespace
}  // namespace cairn::this_file
