#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "io/exodus/writer.hpp"
#include "mesh/generators.hpp"
#include "support/program.hpp"

namespace cairn::this_file {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using Words = std::vector<std::string>;

constexpr const char* three_cubes = CAIRN_SOURCE_DIR "/inputs/three-cubes.xml";
constexpr const char* cantilever = CAIRN_SOURCE_DIR "/inputs/cantilever.xml";
constexpr const char* hopper = CAIRN_SOURCE_DIR "/inputs/hopper.xml";
constexpr const char* drum_spheres = CAIRN_SOURCE_DIR "/inputs/drum-spheres.xml";

/// Expects status 2 and one line from Cairn. mpirun adds words of its own after it.
void expect_refusal(const Words& arguments, const std::string& cause, int ranks = 1) {
  SCOPED_TRACE(testing::PrintToString(cairn_command(arguments, ranks)));
  const ProgramResult result = run_cairn(arguments, ranks);
  EXPECT_EQ(result.status, 2);
  EXPECT_EQ(result.out, "");
  const std::size_t start = result.err.find("cairn: error: ");
  ASSERT_NE(start, std::string::npos) << result.err;
  EXPECT_EQ(result.err.rfind("cairn: error: "), start) << result.err;
  const std::string line = result.err.substr(start, result.err.find('\n', start) + 1 - start);
  EXPECT_THAT(line, ContainsRegex(cause));
  if (ranks == 1) {
    EXPECT_EQ(result.err, line);
  }
}

class BadInput : public testing::TestWithParam<int> {};

TEST_P(BadInput, GetsOneMessageAndStatusTwo) {
  Scratch scratch;
  Mesh mesh = box_mesh({1, 1, 1}, {2, 1, 1});
  std::swap(mesh.elements[1][0], mesh.elements[1][4]);
  write_exodus(scratch / "inverted.exo", mesh, "bar");
  const std::string whole = read_file(CAIRN_SOURCE_DIR "/meshes/three-cubes.exo");
  scratch.write("cut.exo", whole.substr(0, whole.size() - 100));

  const std::string set_mesh = "Bodies/stack/Mesh=" + (scratch / "").string();
  const std::initializer_list<std::pair<std::string, const char*>> flaws{
      {set_mesh + "missing.exo", "missing.exo: .*No such file"},
      {set_mesh + "cut.exo", "cut.exo: the file is truncated"},
      {set_mesh + "inverted.exo", "inverted.exo: element 2 of block 1 .* is inverted"},
      {"Contact/Fricton=0.1", "Contact/Fricton: .*unknown.*'Friction'"},
      {"Time/Step=-1e-3", "Time/Step: -0.001 is not positive"},
      {"Materials/graphite/Poisson Ratio=0.5", "Poisson Ratio: .*below 0.5"},
      {"Gravity={0, 0, NaN}", "Gravity: 'NaN' is not a finite number"}};
  for (const auto& [setting, cause] : flaws) {
    expect_refusal({"run", three_cubes, "--set", setting, "--output", scratch / "results"}, cause,
                   GetParam());
    EXPECT_FALSE(exists(scratch / "results"));
  }
}

TEST_P(BadInput, InAShapeIsRefusedByName) {
  Scratch scratch;
  const std::string whole = read_file(CAIRN_SOURCE_DIR "/meshes/funnel.stl");
  const std::string set_file = "Bodies/funnel/File=";
  const std::initializer_list<std::pair<std::string, const char*>> flaws{
      {set_file + scratch.write("cut.stl", whole.substr(0, whole.find("endloop"))).string(),
       "Bodies/funnel/File: .*cut.stl:6: the file is truncated"},
      {set_file +
           scratch.write("false.stl", std::string(80, '\0') + std::string(54, '\x7F') + "\1\2")
               .string(),
       "false.stl: .*counts 2139062143 triangles"},
      {"Bodies/grains/Radius=0", "Bodies/grains/Radius: 0 is not positive"}};
  for (const auto& [setting, cause] : flaws) {
    expect_refusal({"check", hopper, "--set", setting}, cause, GetParam());
  }
}

TEST_P(BadInput, InALoadIsRefusedByName) {
  expect_refusal({"check", cantilever, "--set", "Loads/tip/Side Set=x_max"},
                 "Loads/tip/Side Set: .*no side set 'x_max'.*'xmax'", GetParam());
}

INSTANTIATE_TEST_SUITE_P(Ranks, BadInput, testing::Values(1, 2, 3),
                         testing::PrintToStringParamName());

TEST(CommandLine, RefusesWrongUsage) {
  expect_refusal({}, "command is required. See 'cairn --help'");
  expect_refusal({"rnu"}, "rnu");
  expect_refusal({"mesh", "info"}, "FILE is required. See 'cairn mesh info --help'");
  expect_refusal({"check", three_cubes, "--fast"}, "--fast", 2);
}

TEST(CommandLine, PrintsHelpAndVersionOnce) {
  const ProgramResult help = run_cairn({"run", "--help"});
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.out, HasSubstr("--set PATH=VALUE"));
  const ProgramResult version = run_cairn({"--version"}, 2);
  EXPECT_EQ(version.status, 0);
  EXPECT_THAT(version.out, testing::MatchesRegex("cairn [0-9.]+\n"));
}

TEST(Parameters, AreListedWithTypeAndDefault) {
  EXPECT_THAT(run_cairn({"parameters"}).out, HasSubstr("| `Tolerance` | double | `1e-08` |"));
}

TEST(Check, DescribesTheModelOnAnyRanks) {
  // Two copies of three cubes, each of 1 kg and 27 nodes.
  const Words arguments{"check",
                        "--set",
                        "Bodies/stack/Array/Count={2, 1, 1}",
                        "--set",
                        "Bodies/stack/Array/Spacing={1, 0, 0}",
                        three_cubes};
  const ProgramResult result = run_cairn(arguments);
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, ContainsRegex(R"(stack +Finite Element +6 +6 +\(0.55, 0.05, 0.15\))"));
  EXPECT_THAT(result.out, ContainsRegex("degrees of freedom +486\nsteps +400 "));
  EXPECT_EQ(run_cairn(arguments, 2).out, result.out);
}

TEST(Check, AcceptsEveryShippedDeckWithoutAWarning) {
  int decks = 0;
  for (const auto& entry : std::filesystem::directory_iterator(CAIRN_SOURCE_DIR "/inputs")) {
    if (entry.path().extension() != ".xml") continue;
    const ProgramResult result = run_cairn({"check", entry.path()});
    EXPECT_EQ(result.status, 0) << entry.path();
    EXPECT_EQ(result.err, "");
    ++decks;
  }
  EXPECT_GT(decks, 0);
}

TEST(Check, DescribesPoursAndSurfaces) {
  const std::string text = run_cairn({"check", hopper}).out;
  EXPECT_THAT(text, ContainsRegex("grains +Rigid .*Sphere, with [0-9]+ more to pour"));
  EXPECT_THAT(text, HasSubstr("Surface of 32 triangles, 0.5 x 0.5 x 0.2\n"));
}

TEST(Check, DescribesElementsAndLoads) {
  const std::string text = run_cairn({"check", cantilever}).out;
  EXPECT_THAT(text, HasSubstr("elements of 'beam', Corotational\n  10 HEX20 of 'steel'\n"));
  EXPECT_THAT(text, HasSubstr("wall: Fixed along xyz on side set 'xmin' of 'beam'\n"));
  EXPECT_THAT(text,
              HasSubstr("tip: Force (0, 0, -100) times 'ramp' on side set 'xmax' of 'beam'\n"));
}

TEST(Check, DescribesAndWeighsEachBlock) {
  Scratch scratch;
  Mesh mesh = box_mesh({2, 1, 1}, {2, 1, 1});
  mesh.blocks = {{10, "light"}, {20, ""}};
  mesh.elements[1].block = 1;
  write_exodus(scratch / "bar.exo", mesh, "");
  for (const std::string kinematics : {"Finite Element", "Rigid"}) {
    Words arguments{"check", three_cubes};
    for (const std::string& setting :
         Words{"Bodies/stack/Mesh=" + (scratch / "bar.exo").string(),
               "Bodies/stack/Kinematics=" + kinematics, "Bodies/stack/Position={0, 0, 1}",
               "Bodies/stack/Block Materials/20=rock", "Materials/rock/Density=3000",
               "Materials/rock/Young Modulus=1e10", "Materials/rock/Poisson Ratio=0"}) {
      arguments.insert(arguments.end(), {"--set", setting});
    }
    const std::string text = run_cairn(arguments).out;
    EXPECT_THAT(
        text,
        HasSubstr("block 10 ('light'): 1 HEX8 of 'graphite'\n  block 20: 1 HEX8 of 'rock'\n"));
    EXPECT_THAT(text, ContainsRegex(kinematics + R"( +1 +4000 +\(0.25, )"));
  }
}

TEST(Warnings, GiveTheIdsAndDepthOfOverlapsAtTheStartOnce) {
  // Twelve pairs, one above another, each of spheres of diameter 0.16.
  const Words deck{drum_spheres,
                   "--set",
                   "Bodies/particles/Array/Count={2, 1, 12}",
                   "--set",
                   "Bodies/particles/Array/Spacing={0.159, 0, 0.2}",
                   "--set",
                   "Bodies/particles/Array/Limit=24",
                   "--set",
                   "Bodies/particles/Position={0, 0.25, 2}",
                   "--set",
                   "Time/End=0"};
  const Scratch scratch;
  for (Words arguments : {Words{"check"}, Words{"run", "--quiet", "--output", scratch / "out"}}) {
    arguments.insert(arguments.end(), deck.begin(), deck.end());
    const ProgramResult result = run_cairn(arguments, 2);
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.err,
                testing::MatchesRegex(
                    "(cairn: warning: body [0-9]+ of 'particles' and body [0-9]+ of 'particles' "
                    "overlap at the start, to a depth of 0.001.\n){10}"
                    "cairn: warning: 2 more pairs overlap[^\n]*\n"));
  }
}

TEST(Warnings, TellOfAPourThatIsNotFinished) {
  const auto pour = [](const std::string& count) {
    const Scratch scratch;
    return run_cairn(
        {"run", hopper, "--quiet", "--output", scratch / "out", "--set", "Time/End=0.01", "--set",
         "Output/Formats=", "--set", "Bodies/grains/Pour/Count=" + count},
        2);
  };
  const ProgramResult crowded = pour("10000");
  EXPECT_EQ(crowded.status, 0);
  EXPECT_THAT(crowded.err,
              ContainsRegex("Pour of 'grains' placed only [0-9]+ of its 10000 bodies"));
  EXPECT_EQ(pour("2").err, "");
}

Words mesh_cubes(const std::string& file, const char* count, const char* size, const char* elements,
                 const char* gap) {
  return {"mesh", "cubes",      "--count", count,   file, "--size",
          size,   "--elements", elements,  "--gap", gap};
}

TEST(MeshCommands, DescribeTheCubesThatTheyWrite) {
  const Scratch scratch;
  const std::string file = scratch / "a b.exo";
  ASSERT_EQ(run_cairn(mesh_cubes(file, "2,3,4", "0.5", "3", "0"), 2).status, 0);
  auto info = nlohmann::json::parse(run_cairn({"mesh", "info", file, "--json"}, 2).out);
  EXPECT_NEAR(info["volume"].get<double>(), 24 * 0.125, 1e-12);
  EXPECT_EQ(info["curved_volume"], info["volume"]);
  EXPECT_EQ(info["block_list"], nlohmann::json::parse(R"([{"id": 1, "name": "cubes", "type": "HEX8",
                                   "nodes_per_element": 8, "elements": 648}])"));
  for (const char* key : {"volume", "curved_volume", "block_list"}) info.erase(key);
  EXPECT_EQ(info, nlohmann::json({{"nodes", 24 * 64},
                                  {"elements", 24 * 27},
                                  {"blocks", 1},
                                  {"side_sets", 0},
                                  {"node_sets", 0},
                                  {"bodies", 24},
                                  {"dimensions", 3},
                                  {"side_set_list", nlohmann::json::array()},
                                  {"node_set_list", nlohmann::json::array()}}));
  EXPECT_THAT(run_cairn({"mesh", "info", file}).out, HasSubstr("block 1 ('cubes'): 648 HEX8"));
}

TEST(MeshCommands, LeaveTheOldFileWhenTheyRefuse) {
  Scratch scratch;
  const std::string file = scratch.write("old.exo", "old");
  expect_refusal(mesh_cubes(file, "2,3", "1", "1", "0"), "--count");
  expect_refusal(mesh_cubes(file, "2,0,3", "1", "1", "0"), "--count");
  expect_refusal(mesh_cubes(file, "1,1,1", "nan", "1", "0"), "--size");
  expect_refusal(mesh_cubes(file, "1,1,1", "1", "0", "0"), "--elements");
  expect_refusal(mesh_cubes(file, "1,1,1", "1", "1", "-0.1"), "--gap");
  expect_refusal(mesh_cubes(file, "2,1,1", "1", "1", "1e20"), "double precision");
  expect_refusal(mesh_cubes(file, "100000,100000,100000", "1", "1", "0"), "over the limit");
  EXPECT_EQ(read_file(file), "old");
}

}  // namespace
}  // namespace cairn::this_file
