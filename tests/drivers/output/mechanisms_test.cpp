#include <gtest/gtest.h>

#include "runs.hpp"
#include "support/readers.hpp"

namespace cairn::this_file {
namespace {

TEST(Tables, AJointHasItsReactionAndASinkAndAGaugeTheirTotals) {
  // The lowest cube hangs from the ground. A ball falls from a gate through a gauge into a sink.
  const Scratch scratch;
  const auto run = run_cairn(run_arguments(three_cubes, scratch.path(),
                                           {"Output/Formats={VTK, Exodus}",
                                            "Output/Interval=0.05",
                                            "Bodies/floor/Until=0",
                                            "Joints/a b/Type=Weld",
                                            "Joints/a b/Groups={stack}",
                                            "Joints/a b/Point={0.05, 0.05, 0}",
                                            "Joints/a b/Radius=0.075",
                                            "Bodies/ball/Kinematics=Rigid",
                                            "Bodies/ball/Shape=Sphere",
                                            "Bodies/ball/Radius=0.05",
                                            "Bodies/ball/Material=graphite",
                                            "Bodies/ball/Position={1, 0, 0.05}",
                                            "Bodies/gate/Kinematics=Obstacle",
                                            "Bodies/gate/Shape=Box",
                                            "Bodies/gate/Size={0.2, 0.2, 0.2}",
                                            "Bodies/gate/Position={1, 0, -0.1}",
                                            "Bodies/gate/Until=0.02",
                                            "Gauges/g/Point={0, 0, 0}",
                                            "Gauges/g/Normal={0, 0, -1}",
                                            "Sinks/s/Lower={0, -1, -1}",
                                            "Sinks/s/Upper={2, 1, -0.02}"}));
  ASSERT_EQ(run.status, 0) << run.err;
  const CsvTable joint = read_csv(scratch / "joints/a%20b.csv");
  ASSERT_EQ(joint.rows.size(), 400);
  EXPECT_NEAR(joint.number(399, "fz"), 30, 0.05);
  EXPECT_LT(joint.number(399, "opening"), 1e-8);
  for (const char* file : {"gauges/g.csv", "sinks/s.csv"}) {
    const CsvTable table = read_csv(scratch / file);
    EXPECT_EQ(table.number(200, "bodies"), 0);
    EXPECT_NEAR(table.number(399, "mass"), 0.5236, 1e-4);
  }
  EXPECT_EQ(read_csv(scratch / "final.csv").rows.size(), 3);
  const std::vector<SeriesEntry> gate = read_series(scratch / "obstacles.pvd");
  EXPECT_EQ(read_picture(gate.front().file).points.size(), 8);
  EXPECT_EQ(read_picture(gate.back().file).points.size(), 0);
  EXPECT_TRUE(exists(scratch / "results.e-s0002"));
}

TEST(Placements, ARunGoesOnFromWhereAnotherLeftItsBodies) {
  const Scratch scratch;
  const std::vector<std::string> eggs{"Output/Formats={}",
                                      "Time/End=0.01",
                                      "Bodies/eggs/Kinematics=Rigid",
                                      "Bodies/eggs/Shape=Ellipsoid",
                                      "Bodies/eggs/Radii={0.01, 0.02, 0.03}",
                                      "Bodies/eggs/Material=graphite"};
  const auto run = [&](const char* name, std::vector<std::string> settings) {
    settings.insert(settings.begin(), eggs.begin(), eggs.end());
    const auto result = run_cairn(run_arguments(three_cubes, scratch / name, settings));
    EXPECT_EQ(result.status, 0) << result.err;
    return read_csv(scratch / name / "placements.csv");
  };
  const CsvTable first =
      run("first", {"Bodies/eggs/Pour/Count=5", "Bodies/eggs/Pour/Lower={1, 1, 1}",
                    "Bodies/eggs/Pour/Upper={2, 2, 2}", "Bodies/eggs/Pour/Sizes={1, 2}",
                    "Bodies/eggs/Angular Velocity={10, 20, 30}"});
  const std::string file = "/Placements=" + (scratch / "first/placements.csv").string();
  const CsvTable second =
      run("second", {"Time/End=0", "Bodies/eggs" + file, "Bodies/stack" + file});
  ASSERT_EQ(second.rows.size(), 8);
  for (std::size_t row = 0; row < 8; ++row) {
    for (const char* column : {"x", "z", "scale", "qw", "qy", "vz", "wx", "wz"}) {
      EXPECT_NEAR(second.number(row, column), first.number(row, column), 1e-12) << row << column;
    }
  }
}

}  // namespace
}  // namespace cairn::this_file
