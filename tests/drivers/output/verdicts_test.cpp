#include <gmock/gmock.h>

#include <regex>

#include "runs.hpp"

namespace cairn::this_file {
namespace {

using testing::HasSubstr;

/// A run of a YAML deck, with --quiet.
class JudgedRun {
 public:
  JudgedRun(const std::string& deck, std::vector<std::string> options = {}, int ranks = 1) {
    options.emplace_back("--quiet");
    const std::string materials =
        "Materials:\n  m: {Density: 1000, Young Modulus: 1e9, Poisson Ratio: 0.2}\n";
    result = run_cairn(
        run_arguments(scratch_.write("deck.yaml", materials + deck), scratch_ / "out", options),
        ranks);
    verdicts_ = read_summary(scratch_ / "out").at("verdicts");
  }

  [[nodiscard]] std::string level(const std::string& topic) const {
    return verdicts_.at(topic).at("level");
  }
  [[nodiscard]] std::string text(const std::string& topic) const {
    return verdicts_.at(topic).at("text");
  }

  /// It is bad, says why, and is printed.
  void expect_bad(const std::string& topic, const std::string& cause) const {
    EXPECT_EQ(level(topic), "bad") << text(topic);
    EXPECT_THAT(text(topic), HasSubstr(cause));
    EXPECT_THAT(result.err, HasSubstr(text(topic)));
  }

  void expect_all_good() const {
    for (const char* topic : {"run", "convergence", "energy", "overlap", "step"}) {
      EXPECT_EQ(level(topic), "good") << text(topic);
    }
  }

  ProgramResult result;

 private:
  Scratch scratch_;
  nlohmann::json verdicts_;
};

constexpr const char* dropped_cube = R"(
Gravity: [0, 0, -10]
Time: {Step: 1e-3, End: 0.3}
Bodies:
  cube: {Kinematics: Rigid, Shape: Box, Size: [0.1, 0.1, 0.1], Position: [0, 0, 0.1], Material: m}
  floor: {Kinematics: Obstacle, Shape: Plane}
)";

TEST(Verdicts, ASoundRunHasOnlyGoodOnesAndPrintsNone) {
  const JudgedRun run(dropped_cube);
  run.expect_all_good();
  EXPECT_EQ(run.result.err, "");
}

TEST(Verdicts, AFailedRunIsBad) {
  const JudgedRun run(dropped_cube,
                      {"Bodies/cube/Kinematics=Pseudo-Rigid", "Materials/m/Young Modulus=100"});
  EXPECT_EQ(run.level("run"), "bad");
  EXPECT_THAT(run.text("run"), HasSubstr("crushed flat"));
}

TEST(Verdicts, StepsThatMissTheToleranceAreBad) {
  JudgedRun(dropped_cube, {"Solver/Method=Gauss-Seidel", "Solver/Maximum Iterations=1"})
      .expect_bad("convergence", "did not converge");
}

constexpr const char* columns_of_balls = R"(
Gravity: [0, 0, -10]
Time: {Step: 1e-3, End: 0.1}
Bodies:
  balls:
    {Kinematics: Rigid, Shape: Sphere, Radius: 0.05, Position: [0, 0, 0.05], Material: m,
     Array: {Count: [2, 2, 20], Spacing: [0.2, 0.2, 0.1]}}
  floor: {Kinematics: Obstacle, Shape: Plane}
)";

/// One sweep a step takes hundreds of steps to pass a column's weight down, and 100 take a few.
TEST(Verdicts, AFixedCountOfSweepsIsJudgedByItsError) {
  const JudgedRun many(columns_of_balls,
                       {"Solver/Method=Accelerated Sweeps", "Solver/Maximum Iterations=100"});
  EXPECT_EQ(many.level("convergence"), "good");
  EXPECT_THAT(many.text("convergence"), HasSubstr("did not converge, but their error is slight"));
  JudgedRun(columns_of_balls, {"Solver/Method=SOR", "Solver/Maximum Iterations=1"})
      .expect_bad("convergence", "slip or sinking");
}

TEST(Verdicts, APenaltySpringThatIsTooStiffForTheStepCreatesEnergy) {
  const std::vector<std::string> penalty{"Solver/Method=Penalty", "Solver/Penalty/Spring=1e7"};
  JudgedRun(dropped_cube, penalty).expect_bad("energy", "Energy was created");
  // The remedy is a shorter step.
  EXPECT_EQ(JudgedRun(dropped_cube, {penalty[0], penalty[1], "Time/Step=1e-5", "Time/End=0.12"})
                .level("energy"),
            "good");
}

TEST(Verdicts, ARigidBodyThatAPistonCrushesOverlaps) {
  JudgedRun(std::string(dropped_cube) + R"(
  piston:
    {Kinematics: Obstacle, Shape: Plane, Position: [0, 0, 0.2], Normal: [0, 0, -1],
     Motion: {Velocity: go, Direction: [0, 0, -1]}}
Signals: {go: {Type: Constant, Value: 0.5}}
Solver: {Maximum Iterations: 20}
)")
      .expect_bad("overlap", "An overlap reached");
}

/// Supports carry all the nodes of a cube at a thin wall, so that no contact can stop it.
constexpr const char* driven_cube = R"(
Bodies:
  cube: {Kinematics: Finite Element, Shape: Box, Size: [0.1, 0.1, 0.1], Position: [-0.2, 0, 0], Material: m}
  wall: {Kinematics: Obstacle, Shape: Box, Size: [0.002, 1, 1]}
Loads:
  front: {Group: cube, Side Set: xmax, Type: Velocity, Vector: [1, 0, 0]}
  back: {Group: cube, Side Set: xmin, Type: Velocity, Vector: [1, 0, 0]}
)";

TEST(Verdicts, TheAuditSeesAWallThatIsTooDeepInABodyForTheSearch) {
  JudgedRun(driven_cube, {"Time/Step=0.002", "Time/End=0.3"})
      .expect_bad("overlap", "'cube' and 'wall'");
}

TEST(Verdicts, TheAuditSeesACrossingBetweenTwoStepsOnAnyRanks) {
  for (const int ranks : {1, 2}) {
    const JudgedRun run(driven_cube, {"Time/Step=0.21", "Time/End=1"}, ranks);
    run.expect_bad("overlap", "passed into or through another");
    run.expect_bad("step", "Time/Step");
  }
}

TEST(Verdicts, TheStepThatTheyAdviseIsShortEnough) {
  const std::vector<std::string> thrown{"Bodies/cube/Position={0, 0, 2}",
                                        "Bodies/cube/Velocity={0, 0, -60}", "Time/End=0.06"};
  const auto with_step = [&](const std::string& step) {
    std::vector<std::string> options = thrown;
    options.push_back("Time/Step=" + step);
    return options;
  };
  const JudgedRun hasty(dropped_cube, with_step("0.01"));
  hasty.expect_bad("step", "6 times a body's thickness");
  EXPECT_THAT(hasty.result.err, HasSubstr("Time/Step: the step is too long"));  // as check says

  const std::string text = hasty.text("step");
  std::smatch advice;
  ASSERT_TRUE(std::regex_search(text, advice, std::regex("Time/Step to ([^ ]+) or less")));
  JudgedRun(dropped_cube, with_step(advice[1])).expect_all_good();
}

TEST(Verdicts, TheRunSaysWhatBecameOfAnInterference) {
  const JudgedRun run(R"(
Time: {Step: 1e-3, End: 0.02}
Bodies:
  cube: {Kinematics: Pseudo-Rigid, Shape: Box, Size: [0.1, 0.1, 0.1], Material: m}
  low: {Kinematics: Obstacle, Shape: Plane, Position: [0, 0, -0.0499]}
  high: {Kinematics: Obstacle, Shape: Plane, Position: [0, 0, 0.0499], Normal: [0, 0, -1]}
Contact:
  Pairs:
    top: {Groups: [cube, high], Initial Overlap: Ignore}
)",
                      {"Materials/m/Damping=1e-3"});
  run.expect_all_good();
  EXPECT_THAT(run.result.err,
              HasSubstr("interference of up to 0.0001, which is taken up as strain"));
  EXPECT_THAT(run.result.err, HasSubstr("1 pair at the start is ignored"));
}

}  // namespace
}  // namespace cairn::this_file
