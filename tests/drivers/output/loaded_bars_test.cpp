#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "runs.hpp"
#include "support/readers.hpp"

namespace cairn::this_file {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;

/// Two bars along z, of 0.1 × 0.1 × 0.2, that stand at x = 1 and x = 2. Each is held at its foot
/// and pressed on its top by 1000 Pa. With ν = 0 their stress is uniform. The damping is near
/// critical for the lowest mode, of 785 rad/s.
constexpr const char* pressed_bars = R"xml(<ParameterList name="Cairn">
  <ParameterList name="Time">
    <Parameter name="Step" type="double" value="2e-4"/>
    <Parameter name="End" type="double" value="0.04"/>
  </ParameterList>
  <ParameterList name="Materials"><ParameterList name="rubber">
    <Parameter name="Density" type="double" value="1000"/>
    <Parameter name="Young Modulus" type="double" value="1e7"/>
    <Parameter name="Poisson Ratio" type="double" value="0"/>
    <Parameter name="Damping" type="double" value="2e-3"/>
  </ParameterList></ParameterList>
  <ParameterList name="Bodies"><ParameterList name="bars">
    <Parameter name="Kinematics" type="string" value="Finite Element"/>
    <Parameter name="Shape" type="string" value="Box"/>
    <Parameter name="Size" type="Array(double)" value="{0.1, 0.1, 0.2}"/>
    <Parameter name="Position" type="Array(double)" value="{1, 0, 0.1}"/>
    <Parameter name="Material" type="string" value="rubber"/>
    <ParameterList name="Array">
      <Parameter name="Count" type="Array(int)" value="{2, 1, 1}"/>
      <Parameter name="Spacing" type="Array(double)" value="{1, 0, 0}"/>
    </ParameterList>
  </ParameterList></ParameterList>
  <ParameterList name="Loads">
    <ParameterList name="both feet">
      <Parameter name="Group" type="string" value="bars"/>
      <Parameter name="Side Set" type="string" value="zmin"/>
      <Parameter name="Type" type="string" value="Fixed"/>
    </ParameterList>
    <ParameterList name="press">
      <Parameter name="Group" type="string" value="bars"/>
      <Parameter name="Side Set" type="string" value="zmax"/>
      <Parameter name="Type" type="string" value="Pressure"/>
      <Parameter name="Value" type="double" value="1000"/>
    </ParameterList>
  </ParameterList>
</ParameterList>)xml";

/// Of the order of the strain, which the small-strain theory leaves out.
constexpr double bar_tolerance = 2e-4;

/// 10 N on each bar, along `sign` z. The moment about y is −Σ x fz.
void expect_load(const std::filesystem::path& file, double sign) {
  const CsvTable table = read_csv(file);
  ASSERT_EQ(table.rows.size(), 200);
  EXPECT_NEAR(table.number(199, "fz"), 20 * sign, 20 * bar_tolerance);
  EXPECT_NEAR(table.number(199, "my"), -30 * sign, 30 * bar_tolerance);
}

/// The top sinks by p L / E, and each node in proportion to its height.
void expect_pressed_bars(const ExodusResults& results) {
  ASSERT_THAT(results.times, ElementsAre(0, DoubleNear(0.04, 1e-15)));
  ASSERT_EQ(results.blocks.size(), 1);
  EXPECT_EQ(results.blocks[0].name, "bars_hex8");
  EXPECT_THAT(results.blocks[0].on_cells.at("body")[1], ElementsAre(0, 1));
  EXPECT_THAT(results.on_nodes.at("nodal_stress_zz")[1],
              Each(DoubleNear(-1000, 1000 * bar_tolerance)));
  ASSERT_EQ(results.coordinates[2].size(), 16);
  for (int node = 0; node < 16; ++node) {
    EXPECT_NEAR(results.on_nodes.at("displacement_z")[1][node],
                -1e-4 * results.coordinates[2][node], 2e-5 * bar_tolerance);
  }
}

TEST(LoadedBars, TheTablesAndTheExodusFileHoldTheStaticStateOnAnyRanks) {
  Scratch scratch;
  const std::filesystem::path deck = scratch.write("bars.xml", pressed_bars);
  const std::filesystem::path output = scratch / "out";
  for (const int ranks : {1, 2, 3}) {
    SCOPED_TRACE(ranks);
    const ProgramResult result =
        run_cairn(run_arguments(deck, output,
                                {"Output/Formats={Exodus}", "Output/Interval=1", "--overwrite"}),
                  ranks);
    ASSERT_EQ(result.status, 0) << result.err;

    EXPECT_THAT(result.out, testing::HasSubstr("results.e in ParaView"));
    EXPECT_FALSE(exists(output / "results.pvd"));
    EXPECT_EQ(read_summary(output).at("loads").at(0).at("file"), "loads/both%20feet.csv");
    expect_load(output / "loads/both%20feet.csv", 1);
    expect_load(output / "loads/press.csv", -1);
    expect_pressed_bars(read_exodus_results(output / "results.e"));
  }
}

}  // namespace
}  // namespace cairn::this_file
