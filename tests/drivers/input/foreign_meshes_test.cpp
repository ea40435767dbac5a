#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "io/exodus/solid.hpp"
#include "support/program.hpp"
#include "support/readers.hpp"

namespace cairn::this_file {
namespace {

using std::filesystem::path;
using testing::ContainsRegex;
using Words = std::vector<std::string>;

/// Meshes from other programs, with what an independent netCDF reader found in them.
class ForeignMeshes : public testing::Test {
 protected:
  void SetUp() override {
    if (!exists(folder)) GTEST_SKIP() << "There are no meshes in " << folder;
    expected = read_csv(folder / "expected.csv");
    ASSERT_FALSE(expected.rows.empty());
  }

  /// Runs `command` on a deck that has only the settings.
  ProgramResult with_deck(Words command, const Words& settings) {
    command.push_back(scratch.write("deck.xml", "<ParameterList name='Cairn'/>"));
    for (const std::string& setting : settings) command.insert(command.end(), {"--set", setting});
    return run_cairn(command);
  }

  ProgramResult run(const Words& settings) {
    return with_deck({"run", "--quiet", "--set", "Output/Formats=", "--output", results}, settings);
  }

  /// A group of finite elements of the material "m".
  void add_group(Words& settings, const std::string& name, const std::string& file) const {
    for (const std::string& value :
         Words{"Kinematics=Finite Element", "Material=m", "Mesh=" + (folder / file).string()}) {
      settings.push_back(fmt::format("Bodies/{}/{}", name, value));
    }
  }

  static constexpr double density = 1000;

  static Words material(double young_modulus, double poisson_ratio, double damping) {
    return {fmt::format("Materials/m/Density={}", density),
            fmt::format("Materials/m/Young Modulus={}", young_modulus),
            fmt::format("Materials/m/Poisson Ratio={}", poisson_ratio),
            fmt::format("Materials/m/Damping={}", damping)};
  }

  path folder = CAIRN_EXODUS_DATA;
  CsvTable expected;
  Scratch scratch;
  path results = scratch / "results";
};

/// Such as "hex8/8 shell4/4": each type of the blocks that have elements, with its count of nodes.
std::string types_text(const nlohmann::json& blocks) {
  std::set<std::string> types;
  for (const auto& block : blocks) {
    if (block["elements"] == 0) continue;
    types.insert(fmt::format("{}/{}", block["type"].get<std::string>(),
                             block["nodes_per_element"].get<int>()));
  }
  return fmt::format("{}", fmt::join(types, " "));
}

TEST_F(ForeignMeshes, AreDescribedAsAnotherReaderFindsThem) {
  for (std::size_t row = 0; row < expected.rows.size(); ++row) {
    const std::string& file = expected.text(row, "file");
    SCOPED_TRACE(file);
    const auto info =
        nlohmann::json::parse(run_cairn({"mesh", "info", folder / file, "--json"}).out);
    for (const char* count : {"nodes", "elements", "blocks", "side_sets", "node_sets", "bodies"}) {
      EXPECT_EQ(info[count], expected.number(row, count)) << count;
    }
    const double volume = expected.number(row, "volume");
    EXPECT_NEAR(info["volume"].get<double>(), volume, 1e-10 * volume);  // the table has 12 digits
    EXPECT_EQ(types_text(info["block_list"]), expected.text(row, "element_types"));
  }
}

TEST_F(ForeignMeshes, ThatAreNotSolidsAreRefusedByName) {
  const std::initializer_list<std::pair<const char*, const char*>> meshes{
      {"seacas-exodus.g", "block [0-9]+.* has 'shell4' elements.*no shells.*Blocks"},
      {"seacas-block_crush_1.ex2", "block [0-9]+.* has 'sphere' elements.*Shape is Sphere.*Blocks"},
      {"seacas-test-assembly.exo", "block [0-9]+.* has 'sphere' elements.*Shape is Sphere\\.\n"}};
  for (const auto& [file, message] : meshes) {
    Words settings = material(1e9, 0.25, 0);
    settings.insert(settings.end(), {"Time/Step=1", "Time/End=1"});
    add_group(settings, "body", file);
    for (const ProgramResult& result : {with_deck({"check"}, settings), run(settings)}) {
      EXPECT_EQ(result.status, 2);
      EXPECT_THAT(result.err, ContainsRegex(std::string(file) + ": .*" + message));
    }
  }
}

TEST_F(ForeignMeshes, EqualBarsPartAfterAWaveHasGoneThereAndBack) {
  constexpr double length = 1e-3;
  constexpr double wave_speed = 1000;
  constexpr double duration = 2 * length / wave_speed;
  constexpr double step = duration / 200;  // a wave crosses an element in five steps
  constexpr double speed = 1;
  Words settings = material(density * wave_speed * wave_speed, 0, 0);
  add_group(settings, "striker", "norma-bar-1.g");
  add_group(settings, "target", "norma-bar-2.g");
  settings.insert(settings.end(),
                  {fmt::format("Time/Step={}", step), fmt::format("Time/End={}", 1.5 * duration),
                   fmt::format("Bodies/striker/Velocity={}, 0, 0", speed),
                   fmt::format("Bodies/striker/Position={}, 0, 0", -10 * step * speed)});
  const ProgramResult result = run(settings);
  ASSERT_EQ(result.status, 0) << result.err;

  const CsvTable history = read_csv(results / "history.csv");
  const CsvTable striker = read_csv(results / "groups/striker.csv");
  const CsvTable target = read_csv(results / "groups/target.csv");
  const double energy = density * 1e-11 * speed * speed / 2;
  std::vector<double> touching;
  double momentum_error = 0;
  double max_energy = 0;
  for (std::size_t row = 0; row < history.rows.size(); ++row) {
    if (target.number(row, "fx") > 0) touching.push_back(target.number(row, "time"));
    momentum_error =
        std::max(momentum_error,
                 std::abs((striker.number(row, "vx") + target.number(row, "vx")) / speed - 1));
    max_energy = std::max(
        max_energy, history.number(row, "kinetic_energy") + history.number(row, "strain_energy"));
  }
  ASSERT_FALSE(touching.empty());
  const double measured = touching.back() - touching.front() + step;
  const double final_speed = target.number(target.rows.size() - 1, "vx");
  fmt::print(
      "contact {:.4f} of 2L/c, momentum error {:.1e}, energy gain {:.1e}, speed passed on {:.4f}\n",
      measured / duration, momentum_error, max_energy / energy - 1, final_speed / speed);
  EXPECT_NEAR(measured, duration, 0.05 * duration);
  EXPECT_LT(momentum_error, 1e-12);
  EXPECT_LT(max_energy, energy * (1 + 1e-12));
  // Perfect bars swap their velocities. A mesh keeps some of the energy in its shortest waves.
  EXPECT_NEAR(final_speed, speed, 0.05 * speed);
}

struct Drop {
  std::string file;
  Words blocks{};    ///< the solid ones, if there are others
  Vec3 up{0, 0, 1};  ///< such that the mesh lands on a face where it does not topple
  double friction = 0.3;
};

std::ostream& operator<<(std::ostream& out, const Drop& drop) { return out << drop.file; }

class DroppedMesh : public ForeignMeshes, public testing::WithParamInterface<Drop> {
 protected:
  /// The least and the greatest height of a node.
  [[nodiscard]] std::pair<double, double> heights() const {
    const ExodusMesh file = read_exodus(folder / GetParam().file);
    std::vector<double> all;
    for (const Vec3& node : solid_mesh(file, choose_blocks(file, GetParam().blocks)).nodes) {
      all.push_back(dot(node, GetParam().up));
    }
    return {std::ranges::min(all), std::ranges::max(all)};
  }

  [[nodiscard]] double volume() const {
    const auto row = std::ranges::find(expected.rows, GetParam().file,
                                       [](const Words& cells) { return cells[0]; });
    return expected.number(row - expected.rows.begin(), "volume");
  }
};

TEST_P(DroppedMesh, PressesOnTheFloorWithItsWeight) {
  // Each mesh has the same scene in its own units. Its weight strains it by about 1e-4, it falls by
  // a hundredth of its height in 7 steps, and the damping stills it.
  constexpr double g = 10;
  constexpr int steps = 60;
  const Drop& drop = GetParam();
  const auto [bottom, top] = heights();
  const double height = top - bottom;
  const double step = std::sqrt(height / g) / 50;
  const auto along_up = [&](double length) {
    return fmt::format("{}", fmt::join((length * drop.up).components, ","));
  };
  Words settings = material(1e4 * density * g * height, 0.25, step);
  add_group(settings, "body", drop.file);
  settings.insert(settings.end(),
                  {fmt::format("Bodies/body/Blocks={}", fmt::join(drop.blocks, ",")),
                   "Gravity=" + along_up(-g), fmt::format("Time/Step={}", step),
                   fmt::format("Time/End={}", steps * step), "Bodies/floor/Kinematics=Obstacle",
                   "Bodies/floor/Shape=Plane", "Bodies/floor/Normal=" + along_up(1),
                   "Bodies/floor/Position=" + along_up(bottom - height / 100),
                   fmt::format("Contact/Friction={}", drop.friction)});
  const ProgramResult result = run(settings);
  ASSERT_EQ(result.status, 0) << result.err;

  const CsvTable floor = read_csv(results / "groups/floor.csv");
  const auto mean_force_from = [&](int first_step) {
    Vec3 sum{};
    for (std::size_t row = floor.rows.size() - (steps - first_step); row < floor.rows.size();
         ++row) {
      sum += Vec3(floor.number(row, "fx"), floor.number(row, "fy"), floor.number(row, "fz"));
    }
    return -dot(sum, drop.up) / (steps - first_step);
  };
  const double weight = density * volume() * g;
  const auto summary = nlohmann::json::parse(read_file(results / "summary.json"));
  fmt::print("force over weight {:.6f}, and {:.6f} in the last third\n",
             mean_force_from(0) / weight, mean_force_from(2 * steps / 3) / weight);
  EXPECT_NEAR(mean_force_from(0), weight, 0.01 * weight);
  EXPECT_NEAR(mean_force_from(2 * steps / 3), weight, 0.01 * weight);
  EXPECT_EQ(summary["unconverged_steps"], 0);
}

INSTANTIATE_TEST_SUITE_P(Small, DroppedMesh,
                         testing::Values(Drop{"nimble-quasistatic_tension.gold.e"},
                                         Drop{"norma-bar-1.g"}, Drop{"norma-bar-2.g"},
                                         Drop{"norma-cube_coarse_nonconf.g"},
                                         Drop{"norma-cube_fine_nonconf.g"},
                                         Drop{"seacas-8-block.g"},
                                         Drop{"seacas-block_crush_1.ex2", {"1", "2"}},
                                         Drop{"seacas-cube.g"}, Drop{"seacas-exodus.g", {"1"}}));

// The plate lands on 676 nodes, and friction there would make its test several times as long.
INSTANTIATE_TEST_SUITE_P(Large, DroppedMesh,
                         testing::Values(Drop{"nimble-brick_with_fibers.g"},
                                         Drop{"nimble-cubes_contact.g"},
                                         Drop{"nimble-sliding_contact.g"},
                                         Drop{"nimble-sphere_plate_contact.g", {}, {-1, 0, 0}, 0},
                                         Drop{"norma-awful-cube.g"},
                                         Drop{"norma-bracket.g", {}, {1, 0, 0}},
                                         Drop{"norma-notched-cylinder-1-tet10.g", {}, {0, 0, -1}}));

}  // namespace
}  // namespace cairn::this_file
