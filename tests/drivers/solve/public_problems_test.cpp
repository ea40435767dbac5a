#include <algorithm>

#include "drivers/solve/solve_fixture.hpp"

namespace cairn::this_file {
namespace {

using namespace outside;

/// Problems that other programs wrote.
class PublicProblems : public Solve {
 protected:
  void SetUp() override {
    const std::filesystem::path folder = CAIRN_FCLIB_DATA;
    if (!exists(folder)) GTEST_SKIP() << "There are no problems in " << folder;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (entry.path().extension() == ".hdf5") files.push_back(entry.path());
    }
    std::ranges::sort(files);
    ASSERT_FALSE(files.empty());
  }

  std::vector<std::filesystem::path> files;
};

TEST_F(PublicProblems, TheDefaultSolvesEachToTheErrorThatItClaims) {
  for (const auto& file : files) {
    // Iterations stand in for a limit on the time, which would depend on the machine.
    const ProgramResult result = solve(file, {"--set", "Solver/Maximum Iterations=5000"});
    EXPECT_EQ(result.status, 0) << file;
    const double error = error_of(read_datasets(file), reactions());
    EXPECT_LE(error, 1e-8) << file;
    EXPECT_NEAR(outcome(result)["error"], error, 1e-10) << file;
  }
}

TEST_F(PublicProblems, TheIterationsDoNotDependOnTheUnits) {
  const auto iterations = [&](Datasets problem, const std::string& dataset, double factor) {
    for (double& value : problem.at(dataset)) value *= factor;
    const ProgramResult result = solve(problem, {"--merit"});
    EXPECT_EQ(result.status, 0);
    return outcome(result)["iterations"].get<double>();
  };
  for (std::size_t f = 1; f < files.size(); f += 3) {
    const Datasets problem = read_datasets(files[f]);
    if (!problem.contains("fclib_local/W/x")) continue;
    const double unscaled = iterations(problem, "fclib_local/W/x", 1);
    const double factor = f % 2 == 0 ? 1e6 : 1e-6;
    EXPECT_NEAR(iterations(problem, "fclib_local/W/x", factor), unscaled, 0.2 * unscaled)
        << files[f];
    EXPECT_NEAR(iterations(problem, "fclib_local/vectors/q", factor), unscaled, 0.2 * unscaled)
        << files[f];
  }
}

}  // namespace
}  // namespace cairn::this_file
