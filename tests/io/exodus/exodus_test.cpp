#include <exodusII.h>
#include <gmock/gmock.h>
#include <netcdf.h>

#include <cmath>
#include <numeric>
#include <tuple>

#include "io/exodus/measures.hpp"
#include "io/exodus/pieces.hpp"
#include "io/exodus/solid.hpp"
#include "io/exodus/writer.hpp"
#include "mesh/generators.hpp"
#include "support/refusal.hpp"
#include "support/scratch.hpp"

namespace cairn::this_file {
namespace {

using std::filesystem::path;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

struct SampleBlock {
  int id;
  std::string name;
  std::string type;
  int nodes_per_element;
  std::vector<int> connectivity;  ///< from one
};

struct SampleSet {
  ex_entity_type type;
  int id;
  std::string name;
  std::vector<int> members;  ///< from one
  std::vector<int> sides{};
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

  std::vector<SampleSet> sets{};

  /// The elements have the ids 101, 102 and so on, and the nodes 501, 502 and so on.
  void write(const path& file) const {
    int given_word = 8;
    int stored_word = word_size;
    const int id = ex_create(file.c_str(), EX_CLOBBER | mode, &given_word, &stored_word);
    ASSERT_GE(id, 0);
    std::vector<int> element_ids;
    for (const SampleBlock& block : blocks) element_ids.resize(element_ids.size() + size(block));
    std::iota(element_ids.begin(), element_ids.end(), 101);
    ex_put_init(id, "", dimensions, x.size(), element_ids.size(), blocks.size(),
                std::ranges::count(sets, EX_NODE_SET, &SampleSet::type),
                std::ranges::count(sets, EX_SIDE_SET, &SampleSet::type));
    std::vector<int> node_ids(x.size());
    std::iota(node_ids.begin(), node_ids.end(), 501);
    ex_put_id_map(id, EX_NODE_MAP, node_ids.data());
    ex_put_coord(id, x.data(), y.data(), z.data());
    ex_put_id_map(id, EX_ELEM_MAP, element_ids.data());
    for (const SampleBlock& block : blocks) put(id, block);
    for (const SampleSet& set : sets) put(id, set);
    for (int step = 1; step <= time_steps; ++step) {
      const double time = step;
      ex_put_time(id, step, &time);
    }
    ASSERT_EQ(ex_close(id), 0);
  }

  static int size(const SampleBlock& block) {
    return block.connectivity.size() / block.nodes_per_element;
  }

  static void put(int id, const SampleSet& set) {
    ex_put_set_param(id, set.type, set.id, set.members.size(), 0);
    ex_put_name(id, set.type, set.id, set.name.c_str());
    if (set.members.empty()) return;
    ex_put_set(id, set.type, set.id, set.members.data(),
               set.sides.empty() ? nullptr : set.sides.data());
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
    const ExodusMesh mesh = read_whole_exodus(from);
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

TEST_F(Exodus, CutsSetsDownToTheChosenBlocks) {
  for (const int mode : containers) {
    SCOPED_TRACE(mode);
    Sample{.mode = mode,
           .sets{{EX_SIDE_SET, 7, "top", {1, 2, 2}, {6, 6, 6}},
                 {EX_SIDE_SET, 3, "", {1}, {4}},
                 {EX_NODE_SET, 7, "ends", {1, 12, 13, 3, 12}},
                 {EX_NODE_SET, 8, "none", {}}}}
        .write(file);
    const Mesh both = load(file);
    EXPECT_THAT(both.blocks, ElementsAre(Label{10, "left"}, Label{20, "right"}));
    EXPECT_EQ(both.elements.at(1).block, 1);
    EXPECT_THAT(both.side_sets,
                ElementsAre(FieldsAre(Label{7, "top"}, ElementsAre(Side{0, 5}, Side{1, 5})),
                            FieldsAre(Label{3, ""}, ElementsAre(Side{0, 3}))));

    const Mesh right = load(file, {"right"});
    EXPECT_THAT(right.blocks, ElementsAre(Label{20, "right"}));
    EXPECT_EQ(right.elements.at(0).block, 0);
    EXPECT_THAT(right.side_sets, ElementsAre(FieldsAre(Label{7, "top"}, ElementsAre(Side{0, 5})),
                                             FieldsAre(Label{3, ""}, IsEmpty())));
    const Element& cube = right.elements[0];
    EXPECT_THAT(right.node_sets,
                ElementsAre(FieldsAre(Label{7, "ends"}, ElementsAre(cube[6], cube[1])),
                            FieldsAre(Label{8, "none"}, IsEmpty())));
  }
}

/// A file with the box's elements under the name `spelling`.
Sample sample_of(const Mesh& box, const char* spelling) {
  Sample sample{.x{}, .y{}, .z{}, .blocks{{1, "", spelling, box.elements[0].size(), {}}}};
  for (const Vec3& node : box.nodes) {
    sample.x.push_back(node[0]);
    sample.y.push_back(node[1]);
    sample.z.push_back(node[2]);
  }
  for (const Element& element : box.elements) {
    for (const int node : element) sample.blocks[0].connectivity.push_back(node + 1);
  }
  return sample;
}

TEST_F(Exodus, ReadsEachTypeInAnySpelling) {
  using enum ElementType;
  const std::initializer_list<std::pair<const char*, ElementType>> spellings{
      {"Hexahedron", hex8}, {"HEX", hex20},        {"hex20", hex20},   {"TETRA", tet4},
      {"tet4", tet4},       {"tetra", tet10},      {"TET10", tet10},   {"WEDGE", wedge6},
      {"wedge6", wedge6},   {"PYRAMID", pyramid5}, {"pyra5", pyramid5}};
  for (const auto& [spelling, type] : spellings) {
    SCOPED_TRACE(spelling);
    sample_of(box_mesh({1, 2, 3}, {2, 1, 1}, type), spelling).write(file);
    EXPECT_EQ(load(file).elements.at(1).type, type);
    EXPECT_NEAR(corner_volume(read_exodus(file)).value(), 6, 1e-13);
    EXPECT_NEAR(curved_volume(read_exodus(file)).value(), 6, 1e-13);
  }
}

TEST_F(Exodus, NamesABlockThatIsNotOfItsSolidsAndTheRemedy) {
  const std::initializer_list<std::tuple<const char*, int, const char*>> blocks{
      {"shell4", 4, "no shells"}, {"TRI3", 3, "no shells"},        {"HEXSHELL", 12, "no shells"},
      {"BEAM2", 2, "no beams"},   {"truss", 2, "no beams"},        {"sphere", 1, "Shape is Sphere"},
      {"HEX27", 27, "Remesh it"}, {"TETRA14", 14, "Remesh it"},    {"WEDGE15", 15, "Remesh it"},
      {"HEX", 4, "Remesh it"},    {"superelement", 8, "Remesh it"}};
  for (const auto& [type, nodes, remedy] : blocks) {
    Sample sample;
    sample.blocks[1] = {15, "odd", type, nodes, std::vector(nodes, 1)};
    sample.write(file);
    EXPECT_THAT(verdict(file),
                testing::AllOf(HasSubstr(std::string("block 15 ('odd') has '") + type),
                               HasSubstr(remedy), HasSubstr("Blocks to {10, 20}")));
    EXPECT_EQ(verdict(file, {"10", "20"}), "accepted");
  }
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
      {"element 102 of block 15 is inverted",
       [](Sample& s) {
         s.blocks[1] = {15, "", "TETRA", 4, {1, 4, 2, 7}};
       }},
      {"node set 3 has node 14, but the nodes are 1 to 13",
       [](Sample& s) {
         s.sets = {{EX_NODE_SET, 3, "", {1, 14}}};
       }},
      {"side set 3 ('top') has element 3, but the elements are 1 to 2",
       [](Sample& s) {
         s.sets = {{EX_SIDE_SET, 3, "top", {3}, {1}}};
       }},
      {"side set 3 has element 0",
       [](Sample& s) {
         s.sets = {{EX_SIDE_SET, 3, "", {0}, {1}}};
       }},
      {"side set 3 has side 0",
       [](Sample& s) {
         s.sets = {{EX_SIDE_SET, 3, "", {1}, {0}}};
       }},
      {"side set 3 has side 7 of element 102 of block 20 ('right'), whose sides are 1 to 6",
       [](Sample& s) {
         s.sets = {{EX_SIDE_SET, 3, "", {2}, {7}}};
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

/// Three nodes and no elements, as a script writes them through netCDF: `first` leads the file.
void write_bare_nodes(const path& file, int first) {
  int id = 0;
  ASSERT_EQ(nc_create(file.c_str(), NC_CLOBBER, &id), NC_NOERR);
  const float version = 6.02F;
  const int word_size = 8;
  const int is_large = 1;
  nc_put_att_float(id, NC_GLOBAL, "version", NC_FLOAT, 1, &version);
  nc_put_att_int(id, NC_GLOBAL, "floating_point_word_size", NC_INT, 1, &word_size);
  nc_put_att_int(id, NC_GLOBAL, "file_size", NC_INT, 1, &is_large);
  nc_put_att_text(id, NC_GLOBAL, "title", 1, "a");
  int dimension = 0;
  for (const char* name : {"num_dim", "num_nodes"}) nc_def_dim(id, name, 3, &dimension);
  std::array<int, 3> variables{};
  for (int i = 0; i < 3; ++i) {
    const int axis = (first + i) % 3;
    const std::string name = std::string("coord") + "xyz"[axis];
    nc_def_var(id, name.c_str(), NC_DOUBLE, 1, &dimension, &variables[axis]);
  }
  nc_enddef(id);
  for (int axis = 0; axis < 3; ++axis) {
    const std::array values{1.0 + axis, 4.0 + axis, 7.0 + axis};
    nc_put_var_double(id, variables[axis], values.data());
  }
  ASSERT_EQ(nc_close(id), NC_NOERR);
}

TEST_F(Exodus, ReadsCoordinatesThatAreTheFirstVariableOfTheFile) {
  for (int first = 0; first < 3; ++first) {
    write_bare_nodes(file, first);
    EXPECT_THAT(read_exodus(file).nodes, ElementsAre(Vec3{1, 2, 3}, Vec3{4, 5, 6}, Vec3{7, 8, 9}));
  }
}

TEST_F(Exodus, RefusesWhatIsNotAnExodusFile) {
  EXPECT_THAT(verdict(file), HasSubstr("No such file"));
  EXPECT_THAT(verdict(scratch.path()), HasSubstr("folder"));
  EXPECT_THAT(verdict(scratch.write("a", "")), HasSubstr("empty"));
  EXPECT_THAT(verdict(scratch.write("a", "solid wall\n")), HasSubstr("not an Exodus"));
  EXPECT_THAT(verdict(scratch.write("a", "$MeshFormat\n4.1 0 8\n")), HasSubstr("cairn-from-gmsh"));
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
  EXPECT_NEAR(curved_volume(read_exodus(file)).value(), 5.0 / 24, 1e-15);
  EXPECT_NEAR(corner_volume(read_exodus(file)).value(), 4.0 / 24, 1e-15);
}

TEST_F(Exodus, MeasuresASolidOfAnyOrderByItsCorners) {
  Sample sample;
  sample.blocks[2].nodes_per_element = 27;
  sample.blocks[2].connectivity.resize(27, 13);
  sample.write(file);
  EXPECT_NEAR(corner_volume(read_exodus(file)).value(), 2, 1e-15);
  EXPECT_FALSE(curved_volume(read_exodus(file)));
}

TEST_F(Exodus, GivesNoVolumeRatherThanAWrongOne) {
  Sample unknown;
  unknown.blocks[2] = {20, "", "SUPER", 6, {2, 3, 5, 8, 9, 11}};
  Sample inverted;
  inverted.blocks[2].connectivity = {8, 9, 12, 11, 2, 3, 6, 5};
  for (const Sample& sample : {unknown, inverted, Sample{.dimensions = 2}}) {
    sample.write(file);
    EXPECT_FALSE(corner_volume(read_exodus(file)));
    EXPECT_FALSE(curved_volume(read_exodus(file)));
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

/// A cube of each type, all in the second of two blocks but the first cube.
Mesh cubes_of_every_type() {
  using enum ElementType;
  Mesh mesh{.blocks{{5'000'000'000, std::string(40, 'a')}, {7, "rest"}}};
  for (const ElementType type : {pyramid5, hex8, hex20, tet4, tet10, wedge6}) {
    const Mesh cube = box_mesh({1, 1, 1}, {1, 1, 1}, type);
    for (Element element : cube.elements) {
      for (int& node : element) node += static_cast<int>(mesh.nodes.size());
      element.block = type == pyramid5 ? 0 : 1;
      mesh.elements.push_back(element);
    }
    for (const Vec3& node : cube.nodes)
      mesh.nodes.push_back(node + Vec3(2.0 * static_cast<int>(type), 0, 0));
  }
  return mesh;
}

std::vector<Vec3> positions(const Mesh& mesh, const Element& element) {
  std::vector<Vec3> nodes;
  for (const int node : element) nodes.push_back(mesh.nodes[node]);
  return nodes;
}

TEST_F(Exodus, WritesEveryTypeWithItsBlocksAndSets) {
  Mesh written = cubes_of_every_type();
  std::ranges::reverse(written.elements);  // so that the file must order them anew
  written.side_sets = {{{4, "all"}}, {{2, "none"}}};
  for (int e = 0; e < std::ssize(written.elements); ++e)
    written.side_sets[0].sides.push_back({e, e % 4});
  written.node_sets = {{{9, "one"}, {20}}};
  write_exodus(file, written, "mixed");

  const Mesh read = load(file);
  ASSERT_EQ(read.blocks.size(), 6);
  EXPECT_EQ(read.blocks[0], written.blocks[0]);
  EXPECT_EQ(read.blocks[1], written.blocks[1]);
  EXPECT_EQ(read.blocks[5], (Label{5'000'000'004, "rest_WEDGE6"}));
  ASSERT_THAT(read.side_sets,
              ElementsAre(FieldsAre(Label{4, "all"}, testing::SizeIs(written.elements.size())),
                          FieldsAre(Label{2, "none"}, IsEmpty())));
  for (std::size_t e = 0; e < written.elements.size(); ++e) {
    const Side side = read.side_sets[0].sides[e];
    EXPECT_EQ(side.face, e % 4);
    EXPECT_EQ(positions(read, read.elements[side.element]),
              positions(written, written.elements[e]));
  }
  EXPECT_EQ(read.nodes[read.node_sets.at(0).nodes.at(0)], written.nodes[20]);
}

/// Meshes from other programs.
class ForeignExodus : public Exodus {
 protected:
  void SetUp() override {
    Exodus::SetUp();
    if (!exists(folder)) GTEST_SKIP() << "There are no meshes in " << folder;
  }

  path folder = CAIRN_EXODUS_DATA;
};

TEST_F(ForeignExodus, ADecomposedMeshIsTheOneThatItWasMadeFrom) {
  const ExodusMesh whole = read_exodus(folder / "nimble-sphere_plate_contact.g");
  const ExodusMesh joined = read_whole_exodus(folder / "nimble-sphere_plate_contact.g.2.1");
  EXPECT_EQ(joined.nodes, whole.nodes);
  ASSERT_EQ(joined.blocks.size(), whole.blocks.size());
  for (std::size_t b = 0; b < whole.blocks.size(); ++b)
    EXPECT_EQ(joined.blocks[b].connectivity, whole.blocks[b].connectivity);
  ASSERT_EQ(joined.node_sets.size(), whole.node_sets.size());
  for (std::size_t s = 0; s < whole.node_sets.size(); ++s)
    EXPECT_THAT(joined.node_sets[s].nodes,
                testing::UnorderedElementsAreArray(whole.node_sets[s].nodes));
}

TEST_F(ForeignExodus, APieceWithoutTheOthersIsRefused) {
  const path piece = folder / "nimble-sphere_plate_contact.g.2.1";
  std::filesystem::create_symlink(piece, file);
  EXPECT_THAT(verdict(file), HasSubstr("its name does not tell where the others are"));
  std::filesystem::create_symlink(piece, scratch / "a.g.2.1");
  EXPECT_THAT(verdict(scratch / "a.g.2.1"), HasSubstr("'a.g.2.0' is missing"));
  std::filesystem::create_symlink(piece, scratch / "a.g.2.0");
  EXPECT_THAT(verdict(scratch / "a.g.2.1"), HasSubstr("is in one of them too"));
}

/// One of two tetrahedra that share a face, each in a block of its own, with a set of each kind.
ExodusMesh tetrahedron_piece(bool is_upper) {
  ExodusMesh piece{.file = is_upper ? "upper" : "lower",
                   .nodes{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, is_upper ? 1.0 : -1.0}},
                   .blocks{{1, "", "NULL", 0, {}, {}}, {2, "", "NULL", 0, {}, {}}},
                   .side_sets{{{7}, {{0, is_upper ? 1 : 2}}}},
                   .node_sets{{{8}, {0, 3}}},
                   .pieces = 2,
                   .node_ids{10, 20, 30, is_upper ? 40 : 5}};
  piece.blocks[is_upper ? 1 : 0] = is_upper ? ExodusBlock{2, "", "TETRA4", 4, {1}, {0, 1, 2, 3}}
                                            : ExodusBlock{1, "", "TETRA4", 4, {2}, {0, 2, 1, 3}};
  return piece;
}

TEST(ExodusPieces, JoinAtTheNodesThatShareAnIdAndKeepTheirSets) {
  const ExodusMesh joined = join_pieces({tetrahedron_piece(true), tetrahedron_piece(false)});
  const std::vector<Vec3> nodes{{0, 0, -1}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  EXPECT_EQ(joined.nodes, nodes);
  ASSERT_EQ(joined.blocks.size(), 2);
  EXPECT_EQ(joined.blocks[0].type, "TETRA4");
  EXPECT_THAT(joined.blocks[0].connectivity, testing::ElementsAre(1, 3, 2, 0));
  EXPECT_THAT(joined.blocks[1].connectivity, testing::ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(joined.node_sets.at(0).nodes, testing::ElementsAre(0, 1, 4));
  EXPECT_THAT(joined.side_sets.at(0).sides,
              testing::ElementsAre(testing::FieldsAre(0, 2), testing::FieldsAre(1, 1)));
}

TEST(ExodusPieces, OfDifferentMeshesAreRefused) {
  std::vector pieces{tetrahedron_piece(true), tetrahedron_piece(false)};
  pieces[1].nodes[1][0] = 2;
  EXPECT_THAT(refusal([&] { (void)join_pieces(pieces); }), HasSubstr("its node 20 is elsewhere"));
}

}  // namespace
}  // namespace cairn::this_file
