#include <gmock/gmock.h>

#include <chrono>
#include <csignal>
#include <memory>
#include <thread>

#include "core/timer.hpp"
#include "runs.hpp"
#include "support/readers.hpp"

namespace cairn::this_file {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// The arguments of a run that does not end by itself.
std::vector<std::string> endless_run(const fs::path& output, const std::string& interval) {
  return run_arguments(three_cubes, output, {"Time/End=1e5", "Output/Interval=" + interval});
}

/// Waits until the run has flushed some steps, or for a minute.
void wait_for_steps(const fs::path& output) {
  const fs::path history = output / "history.csv";
  for (const Stopwatch watch; watch.seconds() < 60;) {
    std::error_code missing;
    // A header alone is far shorter.
    if (fs::file_size(history, missing) > 500 && !missing) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

/// Opens every picture, and returns the time of the last.
double open_pictures(const fs::path& output) {
  const std::vector<SeriesEntry> frames = read_series(output / "results.pvd");
  for (const SeriesEntry& frame : frames) {
    EXPECT_FALSE(read_picture(frame.file).on_cells.at("stress").empty());
  }
  for (const SeriesEntry& frame : read_series(output / "contacts.pvd")) {
    EXPECT_NO_THROW(std::ignore = read_picture(frame.file));
  }
  return frames.at(frames.size() - 1).time;
}

void expect_clean_interruption(const fs::path& output) {
  const nlohmann::json summary = read_summary(output);
  EXPECT_EQ(summary.at("status"), "interrupted");
  EXPECT_EQ(summary.at("steps"), read_csv(output / "history.csv").rows.size());
  EXPECT_EQ(summary.at("steps"), read_csv(output / "groups/stack.csv").rows.size());
  EXPECT_EQ(summary.at("time"), open_pictures(output));
  EXPECT_EQ(read_csv(output / "final.csv").rows.size(), 3);
}

void expect_one_error(const ProgramResult& result, const std::string& words) {
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr(words));
  EXPECT_EQ(result.err.find("cairn: error"), result.err.rfind("cairn: error")) << result.err;
}

TEST(Endings, AKilledRunLeavesFilesThatOpenAndNoStaleSummary) {
  Scratch output;
  output.write("summary.json", R"({"status": "finished"})");
  std::vector<std::string> arguments = endless_run(output.path(), "5e-4");
  arguments.insert(arguments.end(), {"--overwrite", "--set", "Output/Formats={VTK, Exodus}"});
  const Process run(cairn_command(arguments));
  wait_for_steps(output.path());
  std::this_thread::sleep_for(std::chrono::milliseconds(100));  // into the middle of later frames
  kill(run.id(), SIGKILL);
  ASSERT_EQ(run.wait().status, 128 + SIGKILL);

  const double last_listed = open_pictures(output.path());
  EXPECT_GE(read_exodus_results(output / "results.e").times.back(), last_listed);
  EXPECT_FALSE(read_csv(output / "history.csv").rows.empty());
  EXPECT_NO_THROW(std::ignore = read_csv(output / "groups/floor.csv"));
  EXPECT_FALSE(fs::exists(output / "summary.json"));
}

TEST(Endings, SigintEndsTheRunAfterAWholeStep) {
  const Scratch output;
  const Process run(cairn_command(endless_run(output.path(), "1e4")));
  wait_for_steps(output.path());
  kill(run.id(), SIGINT);
  const ProgramResult result = run.wait();

  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("interrupted"));
  expect_clean_interruption(output.path());
}

/// Starts a run whose first step does not end by itself, and waits until it has begun.
std::unique_ptr<Process> start_endless_step(const fs::path& output) {
  auto run = std::make_unique<Process>(
      cairn_command(run_arguments(three_cubes, output,
                                  {"Solver/Method=Jacobi", "Solver/Tolerance=1e-300",
                                   "Solver/Maximum Iterations=2000000000"})));
  for (const Stopwatch watch; !fs::exists(output / "history.csv") && watch.seconds() < 60;)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  return run;
}

TEST(Endings, ASignalTakesBackAStepThatGoesOnAndOn) {
  const Scratch output;
  const auto run = start_endless_step(output.path());
  kill(run->id(), SIGTERM);
  EXPECT_EQ(run->wait().status, 1);
  const nlohmann::json summary = read_summary(output.path());
  EXPECT_EQ(summary.at("status"), "interrupted");
  EXPECT_EQ(summary.at("steps"), 0);
  EXPECT_EQ(
      run_cairn(run_arguments(three_cubes, output.path(), {"Time/End=0.01", "--restart"})).status,
      0);
}

TEST(Endings, ASecondSignalEndsTheProgram) {
  const Scratch output;
  const auto run = start_endless_step(output.path());
  kill(run->id(), SIGTERM);
  std::this_thread::sleep_for(std::chrono::milliseconds(400));
  kill(run->id(), SIGTERM);
  EXPECT_EQ(run->wait().status, 128 + SIGTERM);
}

/// The words that run cairn on two ranks, of which the second first runs `script` in a shell.
std::vector<std::string> with_second_rank(const std::string& script,
                                          const std::vector<std::string>& arguments) {
  std::vector<std::string> words = cairn_command(arguments, 2);
  words.insert(
      std::find(words.begin(), words.end(), CAIRN_PROGRAM),
      {"sh", "-c", R"(if [ "$OMPI_COMM_WORLD_RANK" = 1 ]; then )" + script + R"(; fi; exec "$@")",
       "sh"});
  return words;
}

TEST(Endings, SigtermToOneRankEndsThemAll) {
  const Scratch scratch;
  const fs::path id_file = scratch / "process";
  const Process run(with_second_rank("echo $$ > '" + id_file.string() + "'",
                                     endless_run(scratch / "out", "1e4")));
  wait_for_steps(scratch / "out");
  kill(std::stoi(read_file(id_file)), SIGTERM);

  EXPECT_EQ(run.wait().status, 1);
  expect_clean_interruption(scratch / "out");
}

TEST(Endings, AWriteThatFailsOnOneRankFailsTheRunWithOneMessage) {
  const Scratch output;
  const Process run(cairn_command(endless_run(output.path(), "0.05"), 2));
  wait_for_steps(output.path());
  // A folder takes the name of each later piece of rank 1.
  for (int frame = 1000; frame < 2000; ++frame) {
    std::error_code written_already;
    fs::create_directory(
        output / ("frames/results_000" + std::to_string(frame).substr(1) + "_1.vtu"),
        written_already);
  }
  expect_one_error(run.wait(), "_1.vtu");

  const nlohmann::json summary = read_summary(output.path());
  EXPECT_EQ(summary.at("status"), "failed");
  EXPECT_THAT(summary.at("error").get<std::string>(), HasSubstr("_1.vtu"));
  EXPECT_EQ(summary.at("steps"), read_csv(output / "history.csv").rows.size());
  EXPECT_LT(open_pictures(output.path()), summary.at("time").get<double>());
}

TEST(Endings, AFolderThatCannotBeMadeFailsTheRun) {
  Scratch scratch;
  const fs::path output = scratch.write("file", "") / "results";
  expect_one_error(run_cairn(run_arguments(three_cubes, output)), output);
}

TEST(Endings, UnconvergedStepsAreReportedEvenWhenQuiet) {
  const Scratch output;
  const ProgramResult result = run_cairn(run_arguments(
      three_cubes, output.path(),
      {"Time/End=0.001", "Solver/Method=Gauss-Seidel", "Solver/Maximum Iterations=1", "--quiet"}));
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("2 of 2 steps did not converge"));
  EXPECT_EQ(read_summary(output.path()).at("unconverged_steps"), 2);
}

}  // namespace
}  // namespace cairn::this_file
