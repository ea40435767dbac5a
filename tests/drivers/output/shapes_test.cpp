#include <gmock/gmock.h>

#include <cmath>

#include "runs.hpp"
#include "support/readers.hpp"

namespace cairn::this_file {
namespace {

namespace fs = std::filesystem;
using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::SizeIs;

/// An ellipsoid that spins about z as it falls, a tetrahedron that falls, and far from both a bar
/// that turns about z.
constexpr std::string_view deck_text = R"xml(<ParameterList name="Cairn">
  <Parameter name="Gravity" type="Array(double)" value="{0, 0, -10}"/>
  <ParameterList name="Time">
    <Parameter name="Step" type="double" value="1e-3"/>
    <Parameter name="End" type="double" value="0.1"/>
  </ParameterList>
  <ParameterList name="Output">
    <Parameter name="Interval" type="double" value="0.05"/>
  </ParameterList>
  <ParameterList name="Materials"><ParameterList name="stone">
    <Parameter name="Density" type="double" value="1000"/>
    <Parameter name="Young Modulus" type="double" value="1e7"/>
    <Parameter name="Poisson Ratio" type="double" value="0.25"/>
  </ParameterList></ParameterList>
  <ParameterList name="Signals"><ParameterList name="spin">
    <Parameter name="Type" type="string" value="Constant"/>
    <Parameter name="Value" type="double" value="2"/>
  </ParameterList></ParameterList>
  <ParameterList name="Bodies">
    <ParameterList name="egg">
      <Parameter name="Kinematics" type="string" value="Rigid"/>
      <Parameter name="Shape" type="string" value="Ellipsoid"/>
      <Parameter name="Radii" type="Array(double)" value="{0.3, 0.1, 0.2}"/>
      <Parameter name="Material" type="string" value="stone"/>
      <Parameter name="Angular Velocity" type="Array(double)" value="{0, 0, 3}"/>
    </ParameterList>
    <ParameterList name="tetrahedron">
      <Parameter name="Kinematics" type="string" value="Pseudo-Rigid"/>
      <Parameter name="Shape" type="string" value="Convex"/>
      <Parameter name="Vertices" type="Array(double)" value="{0,0,0, 1,0,0, 0,1,0, 0,0,1}"/>
      <Parameter name="Material" type="string" value="stone"/>
      <Parameter name="Position" type="Array(double)" value="{0, 5, 0}"/>
    </ParameterList>
    <ParameterList name="bar">
      <Parameter name="Kinematics" type="string" value="Obstacle"/>
      <Parameter name="Shape" type="string" value="Box"/>
      <Parameter name="Size" type="Array(double)" value="{6, 2, 2}"/>
      <Parameter name="Position" type="Array(double)" value="{0, 0, -10}"/>
      <ParameterList name="Motion">
        <Parameter name="Axis" type="Array(double)" value="{0, 0, 1}"/>
        <Parameter name="Origin" type="Array(double)" value="{0, 0, 0}"/>
        <Parameter name="Angular Velocity" type="string" value="spin"/>
      </ParameterList>
    </ParameterList>
  </ParameterList>
</ParameterList>)xml";

/// A scheme of second order errs in an angle by less than (ω h)² ω t = 3e-6.
constexpr double tolerance = 1e-5;

testing::Matcher<double> near(double value) { return DoubleNear(value, tolerance); }

void expect_on_egg(const Picture& picture, long long node, double t) {
  const std::vector<double>& point = picture.points.at(node);
  const double cosine = std::cos(3 * t);
  const double sine = std::sin(3 * t);
  const double x = cosine * point[0] + sine * point[1];
  const double y = cosine * point[1] - sine * point[0];
  const double z = point[2] + 5 * t * t;
  ASSERT_THAT(std::hypot(x / 0.3, y / 0.1, z / 0.2), near(1));
  ASSERT_THAT(picture.on_points.at("displacement")[node],
              ElementsAre(near(point[0] - x), near(point[1] - y), near(-5 * t * t)));
  ASSERT_THAT(picture.on_points.at("velocity")[node],
              ElementsAre(near(-3 * point[1]), near(3 * point[0]), near(-10 * t)));
}

void expect_falling_bodies(const Picture& picture, double t) {
  std::vector<int> sides_of_tetrahedron;
  for (std::size_t cell = 0; cell < picture.cells.size(); ++cell) {
    if (picture.on_cells.at("body")[cell][0] == 1) {
      sides_of_tetrahedron.push_back(static_cast<int>(picture.cells[cell].size()));
    } else {
      for (const long long node : picture.cells[cell]) expect_on_egg(picture, node, t);
    }
  }
  EXPECT_THAT(picture.cells, SizeIs(216 + 4));
  EXPECT_THAT(sides_of_tetrahedron, ElementsAre(3, 3, 3, 3));
  EXPECT_THAT(picture.points,
              testing::Contains(ElementsAre(near(0), near(5), near(1 - 5 * t * t))));
}

class ShapesOnRanks : public testing::TestWithParam<int> {
 protected:
  void run(const std::vector<std::string>& options) {
    const fs::path deck = scratch.write("shapes.xml", deck_text);
    const ProgramResult result = run_cairn(run_arguments(deck, output, options), GetParam());
    ASSERT_EQ(result.status, 0) << result.err;
  }

  Scratch scratch;
  fs::path output = scratch / "out";
};
INSTANTIATE_TEST_SUITE_P(Results, ShapesOnRanks, testing::Values(1, 2, 3));

TEST_P(ShapesOnRanks, EverySeriesFollowsTheMotion) {
  ASSERT_NO_FATAL_FAILURE(run({}));
  for (int frame = 0; frame < 3; ++frame) {
    const double t = 0.05 * frame;
    const auto picture = [&](const char* series) {
      return read_picture(read_series(output / series).at(frame).file);
    };
    expect_falling_bodies(picture("results.pvd"), t);

    const Picture particles = picture("particles.pvd");
    EXPECT_THAT(particles.points, ElementsAre(ElementsAre(near(0), near(0), near(-5 * t * t))));
    EXPECT_THAT(particles.on_points.at("radii"),
                Each(ElementsAre(near(0.3), near(0.1), near(0.2))));
    EXPECT_THAT(
        particles.on_points.at("orientation"),
        Each(ElementsAre(near(std::cos(1.5 * t)), near(0), near(0), near(std::sin(1.5 * t)))));

    const double cosine = std::cos(2 * t);
    const double sine = std::sin(2 * t);
    EXPECT_THAT(
        picture("obstacles.pvd").points,
        testing::Contains(ElementsAre(near(3 * cosine - sine), near(3 * sine + cosine), near(-9))));
  }
}

TEST_P(ShapesOnRanks, ACrowdIsPointsAndOverwriteLeavesNoneOfThem) {
  ASSERT_NO_FATAL_FAILURE(run({"Time/End=1e-3", "Bodies/egg/Array/Count={1001, 1, 1}",
                               "Bodies/egg/Array/Spacing={1, 0, 0}"}));
  const std::vector<SeriesEntry> parts = read_series(output / "results.pvd");
  ASSERT_THAT(parts, SizeIs(4));
  EXPECT_THAT(read_picture(parts[2].file).cells, SizeIs(4));
  EXPECT_THAT(read_picture(parts[3].file).points, SizeIs(1001));

  ASSERT_EQ(run_cairn(run_arguments(three_cubes, output, {"Time/End=1e-3", "--overwrite"})).status,
            0);
  for (const auto& entry : fs::recursive_directory_iterator(output)) {
    EXPECT_THAT(entry.path().filename(),
                testing::Not(testing::ContainsRegex("particles|obstacles")));
  }
}

}  // namespace
}  // namespace cairn::this_file
