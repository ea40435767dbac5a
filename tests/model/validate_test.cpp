#include "model/validate.hpp"

#include <gmock/gmock.h>

#include <functional>
#include <limits>

#include "mesh/generators.hpp"
#include "support/refusal.hpp"

namespace cairn::this_file {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

/// A sound model with one of everything, and names for its parts.
struct Sample {
  Model model{.time{.step = 1e-3, .end = 1},
              .materials{{"steel", {.density = 7800, .young_modulus = 2e11, .poisson_ratio = 0.3}}},
              .signals{{"level", {ConstantWave{1}}},
                       {"ramp", {TableWave{{0, 1}, {0, 2}}}},
                       {"sine", {SineWave{1, 2}}},
                       {"sweep", {SweepWave{1, 1, 10, 0.5}}}},
              .groups{{.name = "box", .shape = BoxShape{{1, 2, 3}}, .material = "steel"},
                      {.name = "floor",
                       .kinematics = Kinematics::obstacle,
                       .shape = PlaneShape{},
                       .motion{.direction{1, 0, 0},
                               .displacement = "ramp",
                               .axis{0, 0, 1},
                               .angular_velocity = "level"}}}};
  Material& steel = model.materials["steel"];
  TableWave& ramp = std::get<TableWave>(model.signals["ramp"].wave);
  SineWave& sine = std::get<SineWave>(model.signals["sine"].wave);
  SweepWave& sweep = std::get<SweepWave>(model.signals["sweep"].wave);
  Group& box = model.groups[0];
  BoxShape& shape = std::get<BoxShape>(box.shape);
  Group& floor = model.groups[1];
  Motion& motion = floor.motion;

  /// Gives the group "box" a mesh of two elements, and returns it.
  Mesh& mesh() {
    const auto mesh = std::make_shared<Mesh>(box_mesh({2, 1, 1}, {2, 1, 1}));
    box.shape = MeshShape{mesh};
    return *mesh;
  }

  /// The same, with each element in its own block, and a set of each kind.
  Mesh& labelled_mesh() {
    Mesh& labelled = mesh();
    labelled.blocks = {{10, "left"}, {20, "right"}};
    labelled.elements[1].block = 1;
    labelled.side_sets = {{{1, "top"}, {{0, 5}, {1, 5}}}};
    labelled.node_sets = {{{2, "corner"}, {0}}};
    return labelled;
  }

  void by_block(const std::map<std::string, std::string>& materials) {
    labelled_mesh();
    box.block_materials = materials;
  }

  /// Adds a load on the group "box". The first is called "a", the second "b".
  Load& load(LoadType type, const char* side_set, const char* node_set = "") {
    const std::string name = model.loads.empty() ? "a" : "b";
    return model.loads.emplace_back(Load{name, "box", side_set, node_set, type});
  }

  /// Makes the group "box" rigid, with another shape.
  void rigid(const Shape& other) {
    box.kinematics = Kinematics::rigid;
    box.shape = other;
  }

  /// Pours the group "box".
  Pour& pour() { return box.pour.emplace(Pour{.count = 5, .upper{9, 9, 9}}); }

  ContactPair& pair(const char* first, const char* second) {
    return model.contact.pairs.emplace_back(ContactPair{.name = first, .groups{first, second}});
  }
};

ConvexShape tetrahedron(double height) {
  return {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, height}}};
}

/// Copies of a triangle with corners at the origin, at x = 1 and at `apex`.
SurfaceShape surface(const Vec3& apex, std::size_t count = 1) {
  return {std::make_shared<std::vector<Triangle>>(count, Triangle{{{0, 0, 0}, {1, 0, 0}, apex}})};
}

using Edit = void (*)(Sample&);

std::string verdict(const std::function<void(Sample&)>& edit) {
  Sample sample;
  edit(sample);
  return refusal([&] { validate(sample.model); });
}

struct Flaw {
  const char* place;
  const char* cause;
  Edit edit;
};

void expect_refused(std::initializer_list<Flaw> flaws) {
  for (const Flaw& flaw : flaws) {
    const std::string message = verdict(flaw.edit);
    EXPECT_THAT(message, StartsWith(std::string(flaw.place) + ": "));
    EXPECT_THAT(message, HasSubstr(flaw.cause));
  }
}

TEST(Validate, RefusesImpossibleConstantsOfAMaterialByName) {
  static constexpr auto plastic = [](Sample& s, double yield_stress) {
    s.steel.model = MaterialLaw::plastic;
    s.steel.yield_stress = yield_stress;
  };
  static constexpr auto warm = [](Sample& s, double expansion, const char* set = "") {
    s.steel.thermal_expansion = expansion;
    s.load(LoadType::temperature, set).value = -100;
  };
  expect_refused({
      {"Materials/steel/Yield Stress", "not positive", [](Sample& s) { plastic(s, 0); }},
      {"Materials/steel/Yield Stress", "not below", [](Sample& s) { plastic(s, 3e11); }},
      {"Materials/steel/Hardening Modulus", "negative",
       [](Sample& s) { plastic(s, 2e8), s.steel.hardening_modulus = -1; }},
      {"Bodies/box/Scheme", "must be Elastic",
       [](Sample& s) { plastic(s, 2e8), s.box.scheme = Scheme::fully_explicit; }},
      {"Materials/steel/Thermal Expansion", "", [](Sample& s) { warm(s, nan); }},
      {"Loads/a", "Thermal Expansion", [](Sample& s) { warm(s, 0); }},
      {"Loads/a/Value", "shrink", [](Sample& s) { warm(s, 12); }},
      {"Loads/a/Side Set", "whole bodies", [](Sample& s) { warm(s, 1e-5, "xmin"); }},
      {"Loads/a/Group", "cannot expand",
       [](Sample& s) { warm(s, 1e-5), s.box.kinematics = Kinematics::rigid; }},
  });
}

TEST(Validate, RefusesWhatGrainsAndTheirBoundariesCannotTake) {
  static constexpr auto hertz = [](Sample& s) {
    s.rigid(SphereShape{1});
    s.model.contact.law = ElasticLaw::hertz_mindlin;
  };
  static constexpr auto repeat = [](Sample& s, const Vec3& upper, bool in_z = false) {
    s.rigid(SphereShape{1});
    s.model.periodic = {{}, upper, {true, true, in_z}};
  };
  expect_refused({
      {"Materials/steel/Young Modulus", "Hertz",
       [](Sample& s) { hertz(s), s.steel.young_modulus = 0; }},
      {"Contact/Cohesion", "Hertz", [](Sample& s) { hertz(s), s.model.contact.cohesion = 1; }},
      {"Bodies/box/Radii", "2 radii for 1",
       [](Sample& s) {
         s.rigid(ClumpShape{{Vec3{}}, {1, 1}});
       }},
      {"Bodies/box/Shape", "rigid grain",
       [](Sample& s) {
         s.box.shape = ClumpShape{{Vec3{}}, {1}};
       }},
      {"Bodies/box/Surface Velocity", "obstacle", [](Sample& s) { s.box.surface_velocity[0] = 1; }},
      {"Bodies/floor/Motion/Force", "another signal", [](Sample& s) { s.motion.force = "level"; }},
      {"Periodic/Upper", "its y of 0",
       [](Sample& s) {
         repeat(s, {9, 0, 9});
       }},
      {"Bodies/floor/Normal", "across z",
       [](Sample& s) {
         repeat(s, {9, 9, 9}, true);
       }},
      {"Bodies/box/Kinematics", "no finite elements",
       [](Sample& s) {
         s.model.periodic = {{}, {9, 9, 9}};
       }},
  });
}

TEST(Validate, AcceptsValuesAtTheEdgesOfTheirRanges) {
  const std::initializer_list<Edit> edits{[](Sample&) {},
                                          [](Sample& s) { s.model.time.end = 0; },
                                          [](Sample& s) { s.steel.poisson_ratio = 0.4999; },
                                          [](Sample& s) { s.steel.poisson_ratio = -0.99; },
                                          [](Sample& s) { s.sine.frequency = 500; },
                                          [](Sample& s) { s.model.solver.tolerance = 1e-300; },
                                          [](Sample& s) { s.model.signals["ramp"].delay = 0.5; },
                                          [](Sample& s) {
                                            s.box.array = {{2, 2, 2}, {1, -2, 2.99}};
                                          },
                                          [](Sample& s) { s.mesh().nodes.emplace_back(); },
                                          [](Sample& s) {
                                            s.box.rotation = {0, 0, 90};
                                            s.box.array = {{1, 2, 1}, {0, 1, 0}};
                                          }};
  for (const Edit& edit : edits) EXPECT_EQ(verdict(edit), "accepted") << &edit - edits.begin();
}

TEST(Validate, NamesEachNumberThatIsNotFinite) {
  using Field = double& (*)(Sample&);
  const std::initializer_list<std::pair<std::string, Field>> fields{
      {"Gravity", [](Sample& s) -> double& { return s.model.gravity[2]; }},
      {"Time/Step", [](Sample& s) -> double& { return s.model.time.step; }},
      {"Time/End", [](Sample& s) -> double& { return s.model.time.end; }},
      {"Materials/steel/Density", [](Sample& s) -> double& { return s.steel.density; }},
      {"Materials/steel/Young Modulus", [](Sample& s) -> double& { return s.steel.young_modulus; }},
      {"Materials/steel/Poisson Ratio", [](Sample& s) -> double& { return s.steel.poisson_ratio; }},
      {"Materials/steel/Damping", [](Sample& s) -> double& { return s.steel.damping; }},
      {"Signals/ramp/Times", [](Sample& s) -> double& { return s.ramp.times[1]; }},
      {"Signals/ramp/Values", [](Sample& s) -> double& { return s.ramp.values[1]; }},
      {"Signals/sine/Amplitude", [](Sample& s) -> double& { return s.sine.amplitude; }},
      {"Signals/sine/Frequency", [](Sample& s) -> double& { return s.sine.frequency; }},
      {"Signals/sine/Scale", [](Sample& s) -> double& { return s.model.signals["sine"].scale; }},
      {"Signals/sine/Delay", [](Sample& s) -> double& { return s.model.signals["sine"].delay; }},
      {"Signals/sweep/Amplitude", [](Sample& s) -> double& { return s.sweep.amplitude; }},
      {"Signals/sweep/Duration", [](Sample& s) -> double& { return s.sweep.duration; }},
      {"Bodies/box/Size", [](Sample& s) -> double& { return s.shape.size[1]; }},
      {"Bodies/box/Rotation", [](Sample& s) -> double& { return s.box.rotation[0]; }},
      {"Bodies/box/Position", [](Sample& s) -> double& { return s.box.position[0]; }},
      {"Bodies/box/Velocity", [](Sample& s) -> double& { return s.box.velocity[0]; }},
      {"Bodies/box/Angular Velocity",
       [](Sample& s) -> double& { return s.box.angular_velocity[0]; }},
      {"Bodies/box/Array/Spacing", [](Sample& s) -> double& { return s.box.array.spacing[0]; }},
      {"Bodies/box/Mesh", [](Sample& s) -> double& { return s.mesh().nodes[2][0]; }},
      {"Bodies/floor/Motion/Direction", [](Sample& s) -> double& { return s.motion.direction[0]; }},
      {"Bodies/floor/Motion/Axis", [](Sample& s) -> double& { return s.motion.axis[0]; }},
      {"Bodies/floor/Motion/Origin", [](Sample& s) -> double& { return s.motion.origin[0]; }},
      {"Contact/Friction", [](Sample& s) -> double& { return s.model.contact.friction; }},
      {"Solver/Tolerance", [](Sample& s) -> double& { return s.model.solver.tolerance; }},
      {"Parallel/Imbalance Tolerance",
       [](Sample& s) -> double& { return s.model.parallel.imbalance_tolerance; }}};
  for (const auto& field : fields) {
    for (const double value : {nan, infinity, -infinity}) {
      EXPECT_THAT(verdict([&](Sample& s) { field.second(s) = value; }),
                  StartsWith(field.first + ": "))
          << value;
    }
  }
}

TEST(Validate, RefusesSettingsAndMaterialsOutOfRange) {
  expect_refused({
      {"Time/Step", "-0.001 is not positive", [](Sample& s) { s.model.time.step = -1e-3; }},
      {"Time/Step", "0 is not positive", [](Sample& s) { s.model.time.step = 0; }},
      {"Time/Step", "1e+12 steps", [](Sample& s) { s.model.time.step = 1e-12; }},
      {"Time/End", "negative", [](Sample& s) { s.model.time.end = -1; }},
      {"Materials/steel/Density", "not positive", [](Sample& s) { s.steel.density = 0; }},
      {"Materials/steel/Young Modulus", "1e+300", [](Sample& s) { s.steel.young_modulus = 1e300; }},
      {"Materials/steel/Poisson Ratio", "below 0.5",
       [](Sample& s) { s.steel.poisson_ratio = 0.5; }},
      {"Materials/steel/Poisson Ratio", "above -1", [](Sample& s) { s.steel.poisson_ratio = -1; }},
      {"Materials/steel/Damping", "negative", [](Sample& s) { s.steel.damping = -1e-9; }},
      {"Contact/Friction", "negative", [](Sample& s) { s.model.contact.friction = -0.1; }},
      {"Solver/Tolerance", "not positive", [](Sample& s) { s.model.solver.tolerance = 0; }},
      {"Solver/Maximum Iterations", "1 or more",
       [](Sample& s) { s.model.solver.maximum_iterations = 0; }},
      {"Parallel/Imbalance Tolerance", "1 or more",
       [](Sample& s) { s.model.parallel.imbalance_tolerance = 0.1; }},
  });
}

TEST(Validate, RefusesFlawedSignals) {
  expect_refused({
      {"Signals/ramp/Times", "empty", [](Sample& s) { s.ramp = {}; }},
      {"Signals/ramp/Times", "0 follows 0", [](Sample& s) { s.ramp.times[1] = 0; }},
      {"Signals/ramp/Values", "1 values for 2 times", [](Sample& s) { s.ramp.values.pop_back(); }},
      {"Signals/sine/Frequency", "above 500", [](Sample& s) { s.sine.frequency = 501; }},
      {"Signals/sine/Delay", "negative", [](Sample& s) { s.model.signals["sine"].delay = -1; }},
      {"Signals/sweep/Start Frequency", "negative",
       [](Sample& s) { s.sweep.start_frequency = -1; }},
      {"Signals/sweep/End Frequency", "above 500", [](Sample& s) { s.sweep.end_frequency = 1e3; }},
      {"Signals/sweep/Duration", "not positive", [](Sample& s) { s.sweep.duration = 0; }},
  });
}

TEST(Validate, RefusesFlawedBodies) {
  expect_refused({
      {"Bodies", "no name", [](Sample& s) { s.box.name = ""; }},
      {"Bodies", "no moving body", [](Sample& s) { s.model.groups = {s.floor}; }},
      {"Bodies/box", "two groups", [](Sample& s) { s.floor.name = "box"; }},
      {"Bodies/box/Material", "name is 'steel'", [](Sample& s) { s.box.material = "stel"; }},
      {"Bodies/box/Material", "Define it", [](Sample& s) { s.model.materials.clear(); }},
      {"Bodies/box/Shape", "Obstacle", [](Sample& s) { s.box.shape = PlaneShape{}; }},
      {"Bodies/box/Motion", "only an obstacle", [](Sample& s) { s.box.motion = s.motion; }},
      {"Bodies/box/Size", "not positive", [](Sample& s) { s.shape.size[2] = 0; }},
      {"Bodies/box/Elements", "1 or more", [](Sample& s) { s.shape.elements[1] = 0; }},
      {"Bodies/box/Mesh", "no elements", [](Sample& s) { s.box.shape = MeshShape{}; }},
      {"Bodies/box/Mesh", "index 1 uses a node", [](Sample& s) { s.mesh().elements[1][0] = 12; }},
      {"Bodies/box/Mesh", "index 0 uses a node", [](Sample& s) { s.mesh().elements[0][7] = -1; }},
      {"Bodies/box/Mesh", "index 0 is inverted", [](Sample& s) { s.mesh().nodes[0][0] = 5; }},
      {"Bodies/box/Array/Count", "1 or more", [](Sample& s) { s.box.array.count[2] = 0; }},
      {"Bodies/box/Array/Spacing", "along y", [](Sample& s) { s.box.array.count[1] = 2; }},
      {"Bodies/box/Array/Spacing", "overlap along z",
       [](Sample& s) {
         s.box.array = {{2, 2, 2}, {1, 2, 0.01}};
       }},
  });
}

TEST(Validate, RefusesLabelsThatPointOutsideTheMesh) {
  expect_refused({
      {"Bodies/box/Mesh", "block", [](Sample& s) { s.labelled_mesh().elements[0].block = 2; }},
      {"Bodies/box/Mesh", "set 1 ('top') has",
       [](Sample& s) { s.labelled_mesh().side_sets[0].sides[0].element = 2; }},
      {"Bodies/box/Mesh", "set 1 ('top') has",
       [](Sample& s) { s.labelled_mesh().side_sets[0].sides[0].face = 6; }},
      {"Bodies/box/Mesh", "set 2 ('corner') has",
       [](Sample& s) { s.labelled_mesh().node_sets[0].nodes[0] = -1; }},
  });
}

TEST(Validate, RefusesFlawedBlockMaterials) {
  expect_refused({
      {"Bodies/box/Material", "missing", [](Sample& s) { s.box.material = ""; }},
      {"Bodies/box/Block Materials/lft", "name is 'left'",
       [](Sample& s) {
         s.by_block({{"lft", "steel"}});
       }},
      {"Bodies/box/Block Materials/10", "name is 'steel'",
       [](Sample& s) {
         s.by_block({{"10", "stel"}});
       }},
      {"Bodies/box/Block Materials/LEFT", "'10' names the same block",
       [](Sample& s) {
         s.by_block({{"10", "steel"}, {"LEFT", "steel"}});
       }},
      {"Bodies/box/Block Materials/left", "10 and 20 are both called",
       [](Sample& s) {
         s.labelled_mesh().blocks[1].name = "left";
         s.box.block_materials["left"] = "steel";
       }},
      {"Bodies/box/Block Materials", "block 20 ('right') has no material",
       [](Sample& s) {
         s.by_block({{"left", "steel"}});
         s.box.material = "";
       }},
      {"Materials/lead/Young Modulus", "deform",
       [](Sample& s) {
         s.by_block({{"left", "lead"}});
         s.model.materials["lead"].density = 1;
       }},
      {"Bodies/box/Block Materials", "pseudo-rigid",
       [](Sample& s) {
         s.by_block({{"left", "steel"}});
         s.box.kinematics = Kinematics::pseudo_rigid;
       }},
      {"Bodies/box/Block Materials", "only a Mesh",
       [](Sample& s) { s.box.block_materials["1"] = "steel"; }},
      {"Bodies/floor/Block Materials", "no material",
       [](Sample& s) { s.floor.block_materials["1"] = "steel"; }},
      {"Bodies/floor/Formulation", "only finite-element",
       [](Sample& s) { s.floor.formulation = Formulation::total_lagrangian; }},
  });
  EXPECT_EQ(verdict([](Sample& s) {
              s.by_block({{"Left", "steel"}, {"20", "steel"}});
              s.box.material = "";
            }),
            "accepted");
}

TEST(Validate, RefusesALoadWithoutASetToActOn) {
  using enum LoadType;
  expect_refused({
      {"Loads", "no name", [](Sample& s) { s.load(fixed, "xmin").name = ""; }},
      {"Loads/a", "two loads",
       [](Sample& s) {
         s.load(fixed, "xmin");
         s.load(fixed, "xmax").name = "a";
       }},
      {"Loads/a/Group", "name is 'box'", [](Sample& s) { s.load(fixed, "xmin").group = "bux"; }},
      {"Loads/a/Group", "Motion", [](Sample& s) { s.load(fixed, "xmin").group = "floor"; }},
      {"Loads/a/Group", "Finite Element",
       [](Sample& s) {
         s.load(fixed, "xmin");
         s.box.kinematics = Kinematics::pseudo_rigid;
       }},
      {"Loads/a", "neither", [](Sample& s) { s.load(fixed, ""); }},
      {"Loads/a/Node Set", "also has a Side Set", [](Sample& s) { s.load(fixed, "xmin", "xmin"); }},
      {"Loads/a/Node Set", "needs faces", [](Sample& s) { s.load(pressure, "", "xmin"); }},
      {"Loads/a/Side Set", "name is 'zmax'", [](Sample& s) { s.load(force, "z_max"); }},
      {"Loads/a/Node Set", "name is 'corner'",
       [](Sample& s) {
         s.labelled_mesh();
         s.load(force, "", "corners");
       }},
      {"Loads/a/Side Set", "is a node set",
       [](Sample& s) {
         s.labelled_mesh();
         s.load(force, "2");
       }},
      {"Loads/a/Node Set", "is a side set",
       [](Sample& s) {
         s.labelled_mesh();
         s.load(force, "", "top");
       }},
      {"Loads/a/Side Set", "The mesh has none",
       [](Sample& s) {
         s.labelled_mesh().side_sets.clear();
         s.load(force, "top");
       }},
      {"Loads/a/Side Set", "empty",
       [](Sample& s) {
         s.labelled_mesh().side_sets[0].sides.clear();
         s.load(force, "top");
       }},
      {"Loads/a/Node Set", "empty",
       [](Sample& s) {
         Mesh& mesh = s.labelled_mesh();
         mesh.node_sets[0].nodes = {static_cast<int>(mesh.nodes.size())};
         mesh.nodes.emplace_back();  // which no element uses
         s.load(force, "", "corner");
       }},
      {"Loads/a/Side Set", "Give the id",
       [](Sample& s) {
         s.labelled_mesh().side_sets.push_back({{5, "TOP"}});
         s.load(force, "Top");
       }},
  });
}

TEST(Validate, RefusesALoadWithFlawedValues) {
  using enum LoadType;
  expect_refused({
      {"Loads/a/Value", "nan", [](Sample& s) { s.load(pressure, "xmin").value = nan; }},
      {"Loads/a/Vector", "inf", [](Sample& s) { s.load(force, "xmin").vector[1] = infinity; }},
      {"Loads/a/Value", "Type is Pressure", [](Sample& s) { s.load(force, "xmin").value = 1; }},
      {"Loads/a/Vector", "Force, Velocity", [](Sample& s) { s.load(fixed, "xmin").vector[0] = 1; }},
      {"Loads/a/Signal", "name is 'ramp'",
       [](Sample& s) { s.load(force, "xmin").signal = "rump"; }},
      {"Loads/a/Components", "holds nothing",
       [](Sample& s) { s.load(fixed, "xmin").components = {}; }},
      {"Loads/a/Components", "Fixed or Velocity",
       [](Sample& s) { s.load(force, "xmin").components[0] = false; }},
      {"Loads/a/Vector", "along z, which Components leaves free",
       [](Sample& s) {
         Load& drive = s.load(velocity, "xmin");
         drive.vector[2] = 1;
         drive.components[2] = false;
       }},
  });
}

TEST(Validate, SupportsThatShareNodesMustAgree) {
  const auto driven_along_y = [](const char* side, bool held_along_y) {
    return verdict([&](Sample& s) {
      s.load(LoadType::fixed, "xmin").components[1] = held_along_y;
      s.load(LoadType::velocity, "", side).vector[1] = 1;
    });
  };
  EXPECT_THAT(
      driven_along_y("zmax", true),
      StartsWith("Loads/b: it shares nodes with 'a', which gives them another velocity along y"));
  EXPECT_EQ(driven_along_y("zmax", false), "accepted");
  EXPECT_EQ(driven_along_y("xmax", true), "accepted");
}

TEST(Validate, RefusesFlawedObstacles) {
  expect_refused({
      {"Bodies/floor/Scheme", "only deformable",
       [](Sample& s) { s.floor.scheme = Scheme::fully_explicit; }},
      {"Bodies/floor/Pour", "cannot be poured", [](Sample& s) { s.floor.pour = s.pour(); }},
      {"Bodies/floor/Normal", "zero",
       [](Sample& s) {
         s.floor.shape = PlaneShape{{0, 0, 0}};
       }},
      {"Bodies/floor/Material", "no material", [](Sample& s) { s.floor.material = "steel"; }},
      {"Bodies/floor/Velocity", "in Motion", [](Sample& s) { s.floor.velocity[0] = 1; }},
      {"Bodies/floor/Motion/Direction", "zero", [](Sample& s) { s.motion.direction = {}; }},
      {"Bodies/floor/Motion/Direction", "no signal", [](Sample& s) { s.motion.displacement = ""; }},
      {"Bodies/floor/Motion/Axis", "zero", [](Sample& s) { s.motion.axis = {}; }},
      {"Bodies/floor/Motion/Axis", "no signal", [](Sample& s) { s.motion.angular_velocity = ""; }},
      {"Bodies/floor/Motion/Velocity", "only one", [](Sample& s) { s.motion.velocity = "sine"; }},
      {"Bodies/floor/Motion/Angular Velocity", "name is 'sweep'",
       [](Sample& s) { s.motion.angular_velocity = "Swep"; }},
      // The sweep ends after (1 + 10) / 2 · 0.5 = 2.75 cycles, at its lowest point.
      {"Bodies/floor/Motion/Displacement", "jumps at time 0.5",
       [](Sample& s) { s.motion.displacement = "sweep"; }},
  });
}

TEST(Validate, AcceptsEachKinematicsWithItsShapesOnly) {
  const std::vector<Shape> shapes{
      BoxShape{{1, 1, 1}},   MeshShape{std::make_shared<Mesh>(box_mesh({1, 1, 1}, {1, 1, 1}))},
      SphereShape{1},        EllipsoidShape{{1, 2, 3}},
      tetrahedron(1),        PlaneShape{},
      PipeShape{1, 1, 1, 3}, surface({0, 1, 0})};
  // Each takes so many of the shapes, from the first.
  for (const auto& takes : {std::pair{Kinematics::finite_element, 2},
                            {Kinematics::pseudo_rigid, 5},
                            {Kinematics::rigid, 5},
                            {Kinematics::obstacle, 8}}) {
    for (int i = 0; i < std::ssize(shapes); ++i) {
      const std::string message = verdict([&](Sample& s) {
        Group& group = takes.first == Kinematics::obstacle ? s.floor : s.box;
        group.kinematics = takes.first;
        group.shape = shapes[i];
      });
      EXPECT_THAT(message, StartsWith(i < takes.second ? "accepted" : "Bodies/box/Shape: ")) << i;
    }
  }
}

TEST(Validate, RefusesDegenerateShapes) {
  expect_refused({
      {"Bodies/box/Radius", "0 is not positive", [](Sample& s) { s.rigid(SphereShape{0}); }},
      {"Bodies/box/Radius", "from 1e-15 to 1e+15", [](Sample& s) { s.rigid(SphereShape{1e-30}); }},
      {"Bodies/box/Radius", "1e+30 is not a length", [](Sample& s) { s.rigid(SphereShape{1e30}); }},
      {"Bodies/box/Radius", "nan", [](Sample& s) { s.rigid(SphereShape{nan}); }},
      {"Bodies/box/Radii", "-2 is not positive",
       [](Sample& s) {
         s.rigid(EllipsoidShape{{1, -2, 3}});
       }},
      {"Bodies/box/Radii", "2e+03 times",
       [](Sample& s) {
         s.rigid(EllipsoidShape{{1, 2, 1e-3}});
       }},
      {"Bodies/box/Size", "3e+07 times", [](Sample& s) { s.shape.size[0] = 1e-7; }},
      {"Bodies/box/Vertices", "this has 0", [](Sample& s) { s.rigid(ConvexShape{}); }},
      {"Bodies/box/Vertices", "coplanar", [](Sample& s) { s.rigid(tetrahedron(0)); }},
      {"Bodies/box/Vertices", "nan", [](Sample& s) { s.rigid(tetrahedron(nan)); }},
      {"Bodies/box/Vertices", "times as long", [](Sample& s) { s.rigid(tetrahedron(5e-7)); }},
      {"Bodies/floor/Radius", "not positive",
       [](Sample& s) {
         s.floor.shape = PipeShape{0, 1, 1};
       }},
      {"Bodies/floor/Thickness", "times as long",
       [](Sample& s) {
         s.floor.shape = PipeShape{1, 1e-9, 1};
       }},
      {"Bodies/floor/Length", "inf",
       [](Sample& s) {
         s.floor.shape = PipeShape{1, 1, infinity};
       }},
      {"Bodies/floor/Facets", "3 or more",
       [](Sample& s) {
         s.floor.shape = PipeShape{1, 1, 1, 2};
       }},
      {"Bodies/floor/File", "no triangles", [](Sample& s) { s.floor.shape = SurfaceShape{}; }},
      {"Bodies/floor/File", "no area",
       [](Sample& s) {
         s.floor.shape = surface({3, 1e-7, 0});
       }},
      {"Bodies/floor/File", "nan",
       [](Sample& s) {
         s.floor.shape = surface({0, nan, 0});
       }},
  });
}

TEST(Validate, OnlyRigidBodiesDoWithoutAStiffness) {
  for (const Kinematics kinematics :
       {Kinematics::rigid, Kinematics::pseudo_rigid, Kinematics::finite_element}) {
    EXPECT_THAT(verdict([&](Sample& s) {
                  s.steel = {.density = 1};
                  s.box.kinematics = kinematics;
                }),
                StartsWith(kinematics == Kinematics::rigid ? "accepted"
                                                           : "Materials/steel/Young Modulus: 0"));
  }
}

TEST(Validate, GivesTheIdsAndDepthOfCopiesThatOverlapDeeply) {
  const auto verdict_on = [](const Shape& shape, int limit) {
    return verdict([&](Sample& s) {
      Group row = s.box;
      row.name = "row";
      row.kinematics = Kinematics::rigid;
      row.shape = shape;
      row.array = {{2, 1, 2}, {9, 0, -0.5}, limit};
      s.model.groups.push_back(row);
    });
  };
  const std::string pair =
      "Bodies/row/Array/Spacing: bodies 1 and 3 overlap along z, to a depth of ";
  EXPECT_THAT(verdict_on(SphereShape{1}, 0), StartsWith(pair + "1.5."));
  EXPECT_THAT(verdict_on(EllipsoidShape{{1, 2, 3}}, 0), StartsWith(pair + "5.5."));
  // Above the mean of its corners, a tetrahedron has half its height.
  EXPECT_THAT(verdict_on(tetrahedron(4), 3), StartsWith(pair + "1.5."));
  EXPECT_EQ(verdict_on(SphereShape{0.26}, 0), "accepted");
  EXPECT_EQ(verdict_on(SphereShape{1}, 2), "accepted");
}

TEST(Validate, RefusesFlawedPoursAndLimits) {
  EXPECT_EQ(verdict([](Sample& s) { s.pour(); }), "accepted");
  expect_refused({
      {"Bodies/box/Pour/Count", "1 or more", [](Sample& s) { s.pour().count = 0; }},
      {"Bodies/box/Pour/Lower", "nan", [](Sample& s) { s.pour().lower[0] = nan; }},
      {"Bodies/box/Pour/Upper", "along y, 0 is not above",
       [](Sample& s) { s.pour().upper[1] = 0; }},
      {"Bodies/box/Position", "Pour already", [](Sample& s) { s.box.position = s.pour().upper; }},
      {"Bodies/box/Array", "Pour already",
       [](Sample& s) { s.box.array.count[0] = s.pour().count; }},
      {"Bodies/box/Array/Limit", "1 or more", [](Sample& s) { s.box.array.limit = -1; }},
      {"Bodies/box/Array/Limit", "more than the 1 places",
       [](Sample& s) { s.box.array.limit = 2; }},
  });
}

TEST(Validate, RefusesFlawedContactLaws) {
  EXPECT_EQ(verdict([](Sample& s) {
              s.pair("box", "box").restitution = 1;
              s.pair("floor", "box").friction = 0;
            }),
            "accepted");
  expect_refused({
      {"Contact/Restitution", "from 0 to 1", [](Sample& s) { s.model.contact.restitution = 1.01; }},
      {"Contact/Restitution", "nan", [](Sample& s) { s.model.contact.restitution = nan; }},
      {"Contact/Pairs/box/Restitution", "from 0 to 1",
       [](Sample& s) { s.pair("box", "box").restitution = -0.1; }},
      {"Contact/Pairs/box/Friction", "negative",
       [](Sample& s) { s.pair("box", "box").friction = -1; }},
      {"Contact/Pairs/box/Groups", "name is 'floor'", [](Sample& s) { s.pair("box", "flor"); }},
      {"Contact/Pairs/floor/Groups", "both obstacles", [](Sample& s) { s.pair("floor", "floor"); }},
      {"Contact/Pairs/floor/Groups", "'box' has the same groups",
       [](Sample& s) {
         s.pair("box", "floor");
         s.pair("floor", "box");
       }},
  });
}

TEST(Validate, RefusesTheReportsSettingsOutOfRange) {
  expect_refused({
      {"Solver/PQN/Delta", "negative", [](Sample& s) { s.model.solver.pqn.delta = -1; }},
      {"Solver/PQN/Linear Tolerance", "below 1",
       [](Sample& s) { s.model.solver.pqn.linear_tolerance = 1; }},
      {"Solver/PQN/Linear Tolerance", "nan",
       [](Sample& s) { s.model.solver.pqn.linear_tolerance = nan; }},
      {"Solver/PQN/Linear Iterations", "from 1 to 1000",
       [](Sample& s) { s.model.solver.pqn.linear_iterations = 0; }},
  });
}

TEST(Validate, RefusesShapesAndCountsPastTheirLimits) {
  const auto pour_spheres = [](int count) {
    return verdict([&](Sample& s) {
      s.rigid(SphereShape{1});
      s.pour().count = count;
    });
  };
  EXPECT_EQ(pour_spheres(125'000'000), "accepted");
  EXPECT_THAT(pour_spheres(125'000'001), StartsWith("Bodies/box/Pour/Count: "));
  expect_refused({
      {"Bodies/box/Vertices", "limit is 10000",
       [](Sample& s) { s.rigid(ConvexShape{std::vector<Vec3>(10'001)}); }},
      {"Bodies/floor/Facets", "limit is 10000",
       [](Sample& s) {
         s.floor.shape = PipeShape{1, 1, 1, 10'001};
       }},
      {"Bodies/floor/File", "limit is 2000000",
       [](Sample& s) {
         s.floor.shape = surface({0, 1, 0}, 2'000'001);
       }},
      {"Bodies/floor/Array/Count", "bounded obstacles",
       [](Sample& s) {
         s.floor.shape = SphereShape{1};
         s.floor.array = {{1001, 1000, 1}, {1, 1, 0}};
       }},
      {"Bodies/floor/Array/Count", "nodes on obstacles",
       [](Sample& s) {
         s.floor.shape = surface({0, 1, 0}, 1000);
         s.floor.array = {{100, 100, 1}, {1, 1, 0}};
       }},
  });
}

TEST(Validate, RefusesHugeModelsWithoutOverflow) {
  constexpr int most = std::numeric_limits<int>::max();
  expect_refused({
      {"Bodies/box/Elements", "1e+15 nodes", [](Sample& s) { s.shape.elements.fill(100'000); }},
      {"Bodies/box/Elements", "6.45e+07 nodes",
       [](Sample& s) {
         s.shape = {{1, 1, 1}, {200, 200, 200}, ElementType::tet10};
       }},
      {"Bodies/box/Elements", "5.4e+07 elements",
       [](Sample& s) {
         s.shape = {{1, 1, 1}, {300, 300, 300}, ElementType::wedge6};
       }},
      {"Bodies/box/Elements", "limit", [](Sample& s) { s.shape.elements.fill(int{most}); }},
      {"Bodies/box/Array/Count", "8e+12 nodes",
       [](Sample& s) {
         s.box.array = {{10'000, 10'000, 10'000}, {5, 5, 5}};
       }},
      {"Bodies/box/Array/Count", "limit",
       [](Sample& s) {
         s.box.array = {{most, most, most}, {5, 5, 5}};
       }},
      {"Bodies/floor/Array/Count", "planes",
       [](Sample& s) {
         s.floor.array = {{1, 1, 1'000'000}, {0, 0, -1}};
       }},
  });
}

}  // namespace
}  // namespace cairn::this_file
