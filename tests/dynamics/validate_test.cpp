#include "dynamics/validate.hpp"

#include <gmock/gmock.h>

#include <functional>
#include <limits>

#include "mesh/generators.hpp"
#include "support/refusal.hpp"

namespace cairn {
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
};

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

TEST(Validate, RefusesFlawedObstacles) {
  expect_refused({
      {"Bodies/floor/Kinematics", "not available", [](Sample& s) { s.floor.shape = s.shape; }},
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

TEST(Validate, RefusesHugeModelsWithoutOverflow) {
  constexpr int most = std::numeric_limits<int>::max();
  expect_refused({
      {"Bodies/box/Elements", "1e+15 nodes", [](Sample& s) { s.shape.elements.fill(100'000); }},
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
}  // namespace cairn
