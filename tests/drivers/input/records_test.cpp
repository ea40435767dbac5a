#include <gmock/gmock.h>

#include <cmath>
#include <complex>
#include <fstream>

#include "drivers/input/sliding_block.hpp"
#include "support/readers.hpp"

namespace cairn::this_file {
namespace {

/// An AT2 file, read without Cairn's reader.
struct Accelerogram {
  Accelerogram(const std::string& name, double interval, double factor)
      : file(std::filesystem::path(CAIRN_GROUND_MOTION_DATA) / name),
        step(interval),
        scale(factor) {
    std::ifstream stream(file);
    std::string header;
    for (int line = 0; line < 4; ++line) std::getline(stream, header);
    for (double value = 0; stream >> value;) values.push_back(value);
  }

  [[nodiscard]] double at(double time) const {
    const auto i = static_cast<std::size_t>(time / step);
    const double share = time / step - static_cast<double>(i);
    return scale * ((1 - share) * values.at(i) + share * values.at(i + 1));
  }

  std::filesystem::path file;
  double step;
  double scale;
  std::vector<double> values;
};

using Horizontal = std::complex<double>;  // x + i y

/// Newmark's sliding block, free to slip either way: the slip s on a table that accelerates by a
/// obeys s̈ = −a − μ (g + a_z) ṡ / |ṡ|, and stays at rest while |a| ≤ μ (g + a_z). Returns s after
/// each millisecond. `records` are along x, and perhaps y and z.
std::vector<Horizontal> newmark_slips(const std::vector<Accelerogram>& records, double friction,
                                      std::size_t milliseconds) {
  constexpr int parts = 100;
  constexpr double dt = 1e-3 / parts;
  std::vector<Horizontal> slips;
  Horizontal slip;
  Horizontal rate;
  for (std::size_t n = 0; n < milliseconds * parts; ++n) {
    const auto along = [&](std::size_t axis) {
      return axis < records.size() ? records[axis].at((static_cast<double>(n) + 0.5) * dt) : 0;
    };
    const Horizontal free = rate - dt * Horizontal(along(0), along(1));
    const double braking = dt * friction * (9.81 + along(2));
    const Horizontal next = std::abs(free) > braking ? free * (1 - braking / std::abs(free)) : 0;
    slip += dt * (rate + next) / 2.0;
    rate = next;
    if ((n + 1) % parts == 0) slips.push_back(slip);
  }
  return slips;
}

/// The settings that drive the table by the file along the axis.
std::vector<std::string> shaking(int axis, const std::string& file, const std::string& quantity) {
  const std::string name(1, "xyz"[axis]);
  const std::string shift = "Bodies/table/Motion/Shifts/" + name;
  return {"Signals/" + name + "/Type=File", "Signals/" + name + "/File=" + file,
          shift + "/" + quantity + "=" + name,
          shift + "/Direction=" + std::array{"1 0 0", "0 1 0", "0 0 1"}[axis]};
}

void expect_newmarks_slips(const std::vector<Accelerogram>& records) {
  std::vector<std::string> settings;
  for (int axis = 0; axis < std::ssize(records); ++axis) {
    std::ranges::copy(shaking(axis, records[axis].file, "Acceleration"), back_inserter(settings));
    settings.push_back(std::string("Signals/") + "xyz"[axis] +
                       "/Scale=" + std::to_string(records[axis].scale));
  }
  Scratch scratch;
  const ProgramResult result = run_with_settings(
      {"run", scratch.write("deck.yaml", block_on_table), "--quiet", "--output", scratch / "out"},
      settings);
  ASSERT_EQ(result.err, "");
  const CsvTable block = read_csv(scratch / "out/groups/block.csv");
  const CsvTable table = read_csv(scratch / "out/groups/table.csv");
  ASSERT_EQ(block.rows.size(), 12'000);
  const std::vector<Horizontal> expected = newmark_slips(records, 0.1, 12'000);
  double largest = 0;
  double worst = 0;
  double error = 0;
  for (std::size_t row = 0; row < expected.size(); ++row) {
    const Horizontal slip(block.number(row, "x") - table.number(row, "x"),
                          block.number(row, "y") - table.number(row, "y"));
    error = std::abs(slip - expected[row]);
    worst = std::max(worst, error);
    largest = std::max(largest, std::abs(expected[row]));
  }
  std::printf("largest slip %.5g, worst error %.2g of it; last slip %.5g, error %.2g of it\n",
              largest, worst / largest, std::abs(expected.back()),
              error / std::abs(expected.back()));
  EXPECT_GT(largest, 0.01);
  EXPECT_LT(worst, 0.02 * largest);
  EXPECT_LT(error, 0.02 * std::abs(expected.back()));
}

class RealRecords : public testing::Test {
 protected:
  void SetUp() override {
    if (!exists(corralitos.file)) GTEST_SKIP() << "There is no " << corralitos.file;
  }

  Accelerogram corralitos{"RSN753_LOMAP_CLS000.AT2", 0.005, 9.81};
  Accelerogram el_centro{"elCentro.AT2", 0.02, 9.81};
};

TEST_F(RealRecords, SlideABlockAsNewmarkPredicts) {
  expect_newmarks_slips({corralitos});
  expect_newmarks_slips({el_centro});
}

TEST_F(RealRecords, SlideABlockInThreeDirectionsAtOnce) {
  expect_newmarks_slips({corralitos, el_centro, {"IELC180.AT2", 0.01, 5}});
}

TEST(RecordedMotion, RestartsWithTheSameBitsUnlessItsFileHasChanged) {
  Scratch scratch;
  const std::string deck = scratch.write("deck.yaml", block_on_table);
  scratch.write("a.csv", "0,0\n0.0123,5\n0.05,-3\n");
  std::vector<std::string> settings = shaking(0, "a.csv", "Acceleration");
  std::ranges::copy(shaking(1, "a.csv", "Velocity"), back_inserter(settings));
  const auto run = [&](const char* output, const std::string& end) {
    return run_with_settings({"run", deck, "--quiet", "--restart", "--output", scratch / output,
                              "--set", "Time/End=" + end},
                             settings);
  };
  ASSERT_EQ(run("whole", "0.1").status + run("parts", "0.03").status, 0);
  ASSERT_EQ(run("parts", "0.1").status, 0);
  for (const char* file : {"groups/table.csv", "groups/block.csv"}) {
    EXPECT_EQ(read_file(scratch / "parts" / file), read_file(scratch / "whole" / file));
  }
  // After the file's end the acceleration is zero, and the velocity is held.
  const CsvTable table = read_csv(scratch / "whole/groups/table.csv");
  EXPECT_NEAR(table.number(99, "vx"), 0.0123 * 5 / 2 + (0.05 - 0.0123) * (5 - 3) / 2, 1e-15);
  EXPECT_EQ(table.number(99, "vy"), -3);

  scratch.write("a.csv", "0,0\n0.0123,6\n0.05,-3\n");
  const ProgramResult changed = run("parts", "0.2");
  EXPECT_EQ(changed.status, 2);
  EXPECT_THAT(changed.err, testing::HasSubstr("Signals/x/File: it is 'a file of 21 bytes"));
}

}  // namespace
}  // namespace cairn::this_file
