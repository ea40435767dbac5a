#include <exodusII.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <sstream>

#include "io/exodus/measures.hpp"
#include "io/exodus/solid.hpp"
#include "io/exodus/writer.hpp"
#include "mesh/generators.hpp"
#include "support/refusal.hpp"
#include "support/scratch.hpp"

namespace cairn {
namespace {

using std::filesystem::path;
using testing::HasSubstr;
using testing::StartsWith;

struct SampleBlock {
  int id;
  std::string name;
  std::string type;
  int nodes_per_element;
  std::vector<int> connectivity;  ///< from one
};

/// A file that the Exodus library writes as it is told, sound or not. At first it has two unit
/// cubes that share a face, each in its own block, an empty block and an unused node.
struct Sample {
  int mode = EX_LARGE_MODEL;
  int word_size = 8;
  int dimensions = 3;
  int time_steps = 0;
  std::vector<double> x{0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 9};
  std::vector<double> y{0, 0, 0, 1, 1, 1, 0, 0, 0, 1, 1, 1, 9};
  std::vector<double> z{0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 9};
  std::vector<SampleBlock> blocks{{10, "left", "HEX8", 8, {1, 2, 5, 4, 7, 8, 11, 10}},
                                  {15, "", "NULL", 1, {}},
                                  {20, "right", "hex", 8, {2, 3, 6, 5, 8, 9, 12, 11}}};

  /// The elements have the ids 101, 102 and so on.
  void write(const path& file) const {
    int given_word = 8;
    int stored_word = word_size;
    const int id = ex_create(file.c_str(), EX_CLOBBER | mode, &given_word, &stored_word);
    ASSERT_GE(id, 0);
    std::vector<int> element_ids;
    for (const SampleBlock& block : blocks) element_ids.resize(element_ids.size() + size(block));
    std::iota(element_ids.begin(), element_ids.end(), 101);
    ex_put_init(id, "", dimensions, x.size(), element_ids.size(), blocks.size(), 0, 0);
    ex_put_coord(id, x.data(), y.data(), z.data());
    ex_put_id_map(id, EX_ELEM_MAP, element_ids.data());
    for (const SampleBlock& block : blocks) put(id, block);
    for (int step = 1; step <= time_steps; ++step) {
      const double time = step;
      ex_put_time(id, step, &time);
    }
    ASSERT_EQ(ex_close(id), 0);
  }

  static int size(const SampleBlock& block) {
    return block.connectivity.size() / block.nodes_per_element;
  }

  static void put(int id, const SampleBlock& block) {
    ex_put_block(id, EX_ELEM_BLOCK, block.id, block.type.c_str(), size(block),
                 block.nodes_per_element, 0, 0, 0);
    ex_put_name(id, EX_ELEM_BLOCK, block.id, block.name.c_str());
    if (size(block) == 0) return;
    ex_put_conn(id, EX_ELEM_BLOCK, block.id, block.connectivity.data(), nullptr, nullptr);
  }
};

constexpr std::array containers{EX_NORMAL_MODEL, EX_LARGE_MODEL, EX_NETCDF4,
                                EX_NETCDF4 | EX_NOCLASSIC | EX_ALL_INT64_DB};

class Exodus : public testing::Test {
 protected:
  // Neither Exodus, netCDF nor HDF5 may add their own words to Cairn's message.
  void SetUp() override { testing::internal::CaptureStderr(); }
  void TearDown() override { EXPECT_EQ(testing::internal::GetCapturedStderr(), ""); }

  static Mesh load(const path& from, const std::vector<std::string>& blocks = {}) {
    const ExodusMesh mesh = read_exodus(from);
    return solid_mesh(mesh, choose_blocks(mesh, blocks));
  }

  static std::string verdict(const path& from, const std::vector<std::string>& blocks = {}) {
    return refusal([&] { load(from, blocks); });
  }

  Scratch scratch;
  path file = scratch / "sample.exo";
};

TEST_F(Exodus, ReadsEveryContainerAndPrecision) {
  for (const int mode : containers) {
    for (const int word_size : {4, 8}) {
      SCOPED_TRACE(testing::Message() << "mode " << mode << ", word " << word_size);
      Sample{.mode = mode, .word_size = word_size}.write(file);
      const Mesh mesh = load(file);
      EXPECT_EQ(mesh.nodes.size(), 12);
      ASSERT_EQ(mesh.elements.size(), 2);
      EXPECT_EQ(corners(mesh, mesh.elements[1])[0], Vec3(1, 0, 0));
      EXPECT_EQ(corners(mesh, mesh.elements[1])[6], Vec3(2, 1, 1));
    }
  }
}

TEST_F(Exodus, ChoosesBlocksByNameOrId) {
  Sample sample;
  sample.blocks.push_back({30, "skin", "SHELL4", 4, {1, 2, 5, 4}});
  sample.write(file);
  for (const char* name : {"right", "RIGHT", "20"}) {
    const Mesh mesh = load(file, {name});
    ASSERT_EQ(mesh.elements.size(), 1);
    EXPECT_EQ(mesh.nodes[mesh.elements[0][0]], Vec3(1, 0, 0));
  }
  EXPECT_EQ(load(file, {"right", "10", "left"}).elements.size(), 2);
  EXPECT_THAT(verdict(file, {"rigth"}), HasSubstr("'rigth'. The nearest known name is 'right'"));
  EXPECT_THAT(verdict(file, {"15"}), HasSubstr("no elements"));
  EXPECT_THAT(verdict(file), HasSubstr("block 30 ('skin') has 'SHELL4' elements"));
}

TEST_F(Exodus, NamesTheFlawInAMesh) {
  const std::initializer_list<std::pair<const char*, void (*)(Sample&)>> flaws{
      {"element 102 of block 20 ('right') is inverted",
       [](Sample& s) { s.blocks[2].connectivity = {8, 9, 12, 11, 2, 3, 6, 5}; }},
      {"element 101 of block 10 ('left') is inverted or flat",
       [](Sample& s) { s.z.assign(13, 0); }},
      {"element 102 of block 20 ('right') is collapsed",
       [](Sample& s) { s.blocks[2].connectivity = {2, 3, 5, 5, 8, 9, 11, 11}; }},
      {"element 102 of block 20 ('right') has a node with a coordinate that is NaN",
       [](Sample& s) { s.y[2] = NAN; }},
      {"element 102 of block 20 ('right') uses node 14, but the nodes are 1 to 13",
       [](Sample& s) { s.blocks[2].connectivity[3] = 14; }},
      {"element 101 of block 10 ('left') uses node 0",
       [](Sample& s) { s.blocks[0].connectivity[0] = 0; }},
      {"block 15 has 'TETRA' elements of 4 nodes",
       [](Sample& s) {
         s.blocks[1] = {15, "", "TETRA", 4, {1, 2, 4, 7}};
       }},
      {"block 15 has 'SHELL8' elements of 8 nodes",
       [](Sample& s) {
         s.blocks[1] = {15, "", "SHELL8", 8, s.blocks[0].connectivity};
       }},
      {"the mesh is 2-D", [](Sample& s) { s.dimensions = 2; }},
      {"the blocks in use have no elements", [](Sample& s) { s.blocks.clear(); }}};
  for (const auto& [cause, edit] : flaws) {
    Sample sample;
    edit(sample);
    sample.write(file);
    EXPECT_THAT(verdict(file), StartsWith(file.string() + ": " + cause));
  }
}

TEST_F(Exodus, RefusesAFileCutShortAnywhere) {
  for (const int mode : containers) {
    for (const int time_steps : {0, 3}) {
      Sample{.mode = mode, .time_steps = time_steps}.write(file);
      ASSERT_EQ(verdict(file), "accepted");
      const std::string whole = read_file(file);
      for (auto size = std::ssize(whole) - 1; size >= 4; size -= 1 + whole.size() / 40) {
        EXPECT_THAT(verdict(scratch.write("cut.exo", whole.substr(0, size))),
                    HasSubstr("truncated"))
            << "mode " << mode << ", " << size << " of " << whole.size() << " bytes";
      }
    }
  }
}

TEST_F(Exodus, RefusesWhatIsNotAnExodusFile) {
  EXPECT_THAT(verdict(file), HasSubstr("No such file"));
  EXPECT_THAT(verdict(scratch.path()), HasSubstr("folder"));
  EXPECT_THAT(verdict(scratch.write("a", "")), HasSubstr("empty"));
  EXPECT_THAT(verdict(scratch.write("a", "$MeshFormat\n4.1 0 8\n")), HasSubstr("not an Exodus"));
  // The shortest netCDF file has no records, dimensions, attributes or variables.
  EXPECT_THAT(verdict(scratch.write("a", "CDF\x01" + std::string(28, '\0'))),
              HasSubstr("netCDF file is not an Exodus"));
}

TEST_F(Exodus, MeasuresACurvedTetrahedron) {
  // The map z → z (1 + x) of the unit tetrahedron is quadratic, and its volume is 1/6 + 1/24.
  Sample{.x{0, 1, 0, 0, 0.5, 0.5, 0, 0, 0.5, 0},
         .y{0, 0, 1, 0, 0, 0.5, 0.5, 0, 0, 0.5},
         .z{0, 0, 0, 1, 0, 0, 0, 0.5, 0.75, 0.5},
         .blocks{{1, "", "tetra10", 10, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}}}}
      .write(file);
  EXPECT_NEAR(solid_volume(read_exodus(file)).value(), 5.0 / 24, 1e-15);
}

TEST_F(Exodus, GivesNoVolumeRatherThanAWrongOne) {
  Sample with_wedge;
  with_wedge.blocks[2] = {20, "", "WEDGE6", 6, {2, 3, 5, 8, 9, 11}};
  Sample inverted;
  inverted.blocks[2].connectivity = {8, 9, 12, 11, 2, 3, 6, 5};
  for (const Sample& sample : {with_wedge, inverted, Sample{.dimensions = 2}}) {
    sample.write(file);
    EXPECT_FALSE(solid_volume(read_exodus(file)));
    EXPECT_EQ(count_bodies(read_exodus(file)), 1);
  }
}

TEST_F(Exodus, WritesAMeshThatReadsBackExactly) {
  const Mesh written = cube_stack_mesh({2, 1, 3}, 0.1, 2, 0.002);
  write_exodus(scratch.write("sample.exo", "an older file"), written, "cubes");
  const Mesh read = load(file, {"cubes"});
  ASSERT_EQ(read.elements.size(), 48);
  for (std::size_t e = 0; e < read.elements.size(); ++e) {
    EXPECT_EQ(corners(read, read.elements[e]), corners(written, written.elements[e]));
  }
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
  EXPECT_THAT(refusal([&] { write_exodus(scratch.path(), written, ""); }), HasSubstr("folder"));
  EXPECT_THAT(refusal([&] { write_exodus(scratch / "no/a", written, ""); }), HasSubstr("No such"));
}

/// Meshes from other programs, with what an independent netCDF reader found in them.
class ForeignExodus : public Exodus {
 protected:
  void SetUp() override {
    Exodus::SetUp();
    if (!exists(folder)) GTEST_SKIP() << "There are no meshes in " << folder;
  }

  path folder = CAIRN_SOURCE_DIR "/../shared/data/exodus";
};

TEST_F(ForeignExodus, CountsAndVolumesAgree) {
  std::string table = read_file(folder / "expected.csv");
  std::ranges::replace(table, ',', ' ');
  std::istringstream rows(table.substr(table.find('\n')));
  int files = 0;
  for (std::string name, types; rows >> name; ++files) {
    SCOPED_TRACE(name);
    const ExodusMesh mesh = read_exodus(folder / name);
    for (const long long count : std::array<long long, 6>{
             std::ssize(mesh.nodes), count_elements(mesh), std::ssize(mesh.blocks), mesh.side_sets,
             mesh.node_sets, count_bodies(mesh).value()}) {
      long long expected = 0;
      rows >> expected;
      EXPECT_EQ(count, expected);
    }
    double volume = 0;
    std::getline(rows >> volume, types);
    // The table has 12 digits. It takes TETRA10's edges as straight, and here they follow a
    // cylinder.
    const double tolerance = types.find("TETRA10") == std::string::npos ? 1e-10 : 1e-3;
    EXPECT_NEAR(solid_volume(mesh).value(), volume, tolerance * volume);
    if (types == " HEX8/8") {
      EXPECT_EQ(verdict(folder / name), "accepted");
    }
  }
  EXPECT_GT(files, 0);
}

TEST_F(ForeignExodus, APieceOfADecomposedMeshIsRefusedWhateverItsName) {
  copy_file(folder / "nimble-sphere_plate_contact.g.2.1", file);
  EXPECT_THAT(verdict(file), HasSubstr("one of the 2 pieces of a decomposed mesh"));
}

}  // namespace
}  // namespace cairn
