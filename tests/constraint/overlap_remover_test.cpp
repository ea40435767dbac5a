#include <gmock/gmock.h>

#include "constraint/balls.hpp"
#include "constraint/overlap/overlap_remover.hpp"
#include "constraint/overlap/starting_problem.hpp"

namespace cairn::this_file {
namespace {

/// For bodies at rest without gravity, whose step has no impulses. Returns whether any moved.
bool remove_overlap(const Model& model, StagedScene& scene) {
  scene.find();
  const ContactProblem problem = scene.build();
  const std::vector<Vec3> free(problem.free_velocity.begin(), problem.free_velocity.end());
  const auto moves = OverlapRemover(scene.contacts, scene.joints, model.solver)
                         .find_moves(scene.problem, std::vector<Vec3>(free.size()), free, false);
  // It has a problem of its own.
  EXPECT_THAT(scene.problem.free_velocity, testing::ElementsAreArray(free));
  EXPECT_THAT(scene.problem.frictions, testing::Each(0.3));
  if (moves.nodal_impulses) scene.bodies.displace_rigidly(*moves.nodal_impulses, model.time.step);
  return moves.nodal_impulses.has_value();
}

Model weightless(Model model) {
  model.gravity = {};
  return model;
}

TEST(OverlapRemover, PartsTwoBodiesAboutTheirCentreOfMassAndGivesThemNoVelocity) {
  constexpr double overlap = 1e-3;
  Model model = weightless(empty_world());
  model.materials["dense"] = {3000};
  model.groups = {ball("light", {}), ball("heavy", {2 * ball_radius - overlap, 0, 0})};
  model.groups[1].material = "dense";
  StagedScene scene(model);
  ASSERT_TRUE(remove_overlap(model, scene));
  for (int b = 0; b < std::ssize(scene.bodies.owned()); ++b) {
    const RigidMotion& motion = scene.bodies.motions()[b];
    const double share = scene.bodies.owned()[b].identity.id == 0 ? -0.75 : 0.25;
    // Its solve stops at a relative residual of 1%.
    EXPECT_TRUE(is_near(motion.centre - scene.bodies.start_of(b).shift, {share * overlap, 0, 0},
                        0.01 * overlap));
    EXPECT_EQ(motion.velocity, Vec3{});
  }
}

TEST(OverlapRemover, LeavesWhatIsFlushAndWhatASpringBears) {
  const Model flush = weightless(balls_over_floor({-1e-6}));
  StagedScene shallow(flush);
  EXPECT_FALSE(remove_overlap(flush, shallow));

  Model sprung = weightless(balls_over_floor({-1e-3}));
  sprung.contact.stiffness = 1e3;
  StagedScene compressed(sprung);
  EXPECT_FALSE(remove_overlap(sprung, compressed));
}

TEST(StartingProblem, AsksEachGapToOpenInOneStepAgainstItsSoftness) {
  StagedScene scene(weightless(balls_over_floor({-1e-3})));
  scene.find();
  const int count = scene.contacts.size();
  StartingProblem moves(std::vector(count, -1e-3), scene.contacts, scene.joints);
  std::vector<Vec3> impulses(count);
  EXPECT_TRUE(ContactSolver({.tolerance = 1e-20}, scene.ranks)
                  .solve(moves.with_softness(std::vector(count, 0.25)), impulses)
                  .converged);
  // (1 + softness) R / m = overlap / h
  EXPECT_NEAR(scene.ranks.sum(count > 0 ? impulses[0][2] : 0), ball_mass / 1.25, 1e-9);
}

}  // namespace
}  // namespace cairn::this_file
