#include "dynamics/validate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "core/error.hpp"
#include "core/names.hpp"
#include "core/rotation.hpp"
#include "mesh/defects.hpp"

namespace cairn {
namespace {

/// Between these sizes, products of a few values neither overflow nor underflow.
constexpr double largest_value = 1e50;
constexpr double smallest_positive = 1e-50;

constexpr double most_steps = 1e9;
constexpr double most_nodes = 5e8;   // so that the 3 unknowns of each can be numbered by an int
constexpr double most_planes = 1e4;  // each is tested against every body

// Each check is written so that a NaN fails it.

void require_finite(const std::string& path, double value) {
  if (std::abs(value) <= largest_value) return;
  throw InputError(path, fmt::format("{} is not a number that Cairn can compute with", value),
                   fmt::format("Give a number between -{0} and {0}", largest_value));
}

void require_finite(const std::string& path, const Vec3& vector) {
  for (const double component : vector.components) require_finite(path, component);
}

void require_at_least(const std::string& path, double value, double least) {
  require_finite(path, value);
  if (value >= least) return;
  throw InputError(path, fmt::format("{} is {}", value, value < 0 ? "negative" : "too small"),
                   fmt::format("Give {} or more", least));
}

void require_positive(const std::string& path, double value) {
  if (value <= 0) {
    throw InputError(path, fmt::format("{} is not positive", value), "Give a number above 0");
  }
  require_at_least(path, value, smallest_positive);
}

void require_direction(const std::string& path, const Vec3& vector) {
  require_finite(path, vector);
  if (norm(vector) >= smallest_positive) return;
  throw InputError(path, "a zero vector has no direction", "Give a vector that is not zero");
}

/// The entry called `name` in the list `list`, which is "Materials" or "Signals".
template <class T>
const T& require_entry(const std::string& path, const std::string& name,
                       const std::map<std::string, T>& entries, const std::string& list) {
  if (const auto found = entries.find(name); found != entries.end()) return found->second;
  std::vector<std::string> known;
  known.reserve(entries.size());
  for (const auto& entry : entries) known.push_back(entry.first);
  throw InputError(path, fmt::format("{} is not a name under {}", in_quotes(name), list),
                   known.empty() ? "Define it there" : suggest_name(name, known));
}

void check_time(const TimeSettings& time) {
  require_positive("Time/Step", time.step);
  require_at_least("Time/End", time.end, 0);
  if (time.end / time.step <= most_steps) return;
  throw InputError("Time/Step",
                   fmt::format("it takes {:.3g} steps to reach Time/End, and the limit is {:g}",
                               time.end / time.step, most_steps),
                   "Take a longer step or an earlier end");
}

void check_material(const std::string& path, const Material& material) {
  require_positive(path + "/Density", material.density);
  require_positive(path + "/Young Modulus", material.young_modulus);
  require_finite(path + "/Poisson Ratio", material.poisson_ratio);
  if (material.poisson_ratio <= -1 || material.poisson_ratio >= 0.5) {
    throw InputError(path + "/Poisson Ratio",
                     fmt::format("{} gives no finite, positive stiffness", material.poisson_ratio),
                     "Give a ratio above -1 and below 0.5");
  }
  require_at_least(path + "/Damping", material.damping, 0);
}

/// The checks on one signal. There is an overload for each kind of wave.
struct WaveCheck {
  std::string path;
  double step = 0;

  void operator()(const ConstantWave& wave) const { require_finite(path + "/Value", wave.value); }

  void operator()(const TableWave& wave) const {
    if (wave.times.empty()) {
      throw InputError(path + "/Times", "the table is empty", "Give at least one time");
    }
    if (wave.values.size() != wave.times.size()) {
      throw InputError(
          path + "/Values",
          fmt::format("there are {} values for {} times", wave.values.size(), wave.times.size()),
          "Give one value for each time");
    }
    for (const double time : wave.times) require_finite(path + "/Times", time);
    for (const double value : wave.values) require_finite(path + "/Values", value);
    const auto halt = std::ranges::adjacent_find(wave.times, std::greater_equal());
    if (halt == wave.times.end()) return;
    throw InputError(path + "/Times",
                     fmt::format("the times do not increase: {} follows {}", halt[1], halt[0]),
                     "Make each time later than the one before");
  }

  void operator()(const SineWave& wave) const {
    require_finite(path + "/Amplitude", wave.amplitude);
    require_resolved(path + "/Frequency", wave.frequency);
  }

  void operator()(const SweepWave& wave) const {
    require_finite(path + "/Amplitude", wave.amplitude);
    require_resolved(path + "/Start Frequency", wave.start_frequency);
    require_resolved(path + "/End Frequency", wave.end_frequency);
    require_positive(path + "/Duration", wave.duration);
  }

  void require_resolved(const std::string& place, double frequency) const {
    require_at_least(place, frequency, 0);
    if (frequency <= 0.5 / step) return;
    throw InputError(place,
                     fmt::format("{} is above {:g}, the most that a step of {} can resolve",
                                 frequency, 0.5 / step, step),
                     "Shorten Time/Step, so that a cycle has many steps");
  }
};

void check_signal(const std::string& path, const Signal& signal, double step) {
  std::visit(WaveCheck{path, step}, signal.wave);
  require_finite(path + "/Scale", signal.scale);
  require_at_least(path + "/Delay", signal.delay, 0);
}

// The check of a shape returns its count of nodes, as a double so that products cannot overflow.

double check_shape(const std::string& path, const BoxShape& box) {
  double nodes = 1;
  for (int axis = 0; axis < 3; ++axis) {
    require_positive(path + "/Size", box.size[axis]);
    require_at_least(path + "/Elements", box.elements[axis], 1);
    nodes *= box.elements[axis] + 1.0;
  }
  if (nodes <= largest_mesh) return nodes;
  throw InputError(
      path + "/Elements",
      fmt::format("the box has {:.3g} nodes, and the limit is {}", nodes, largest_mesh),
      "Use fewer elements");
}

double check_shape(const std::string& path, const MeshShape& shape) {
  if (!shape.mesh || shape.mesh->elements.empty()) {
    throw InputError(path + "/Mesh", "the mesh has no elements", "Give a mesh of hexahedra");
  }
  if (const auto defect = first_defect(*shape.mesh)) {
    throw InputError(path + "/Mesh",
                     fmt::format("the element at index {} {}", defect->element, defect->fault),
                     defect->remedy);
  }
  return static_cast<double>(shape.mesh->nodes.size());
}

double check_shape(const std::string& path, const PlaneShape& plane) {
  require_direction(path + "/Normal", plane.normal);
  return 0;
}

template <class Unbuilt>
double check_shape(const std::string& path, const Unbuilt& /*shape*/) {
  throw InputError(path + "/Shape", "it is not available in this version", "Use a Box or a Mesh");
}

/// Returns the count of copies.
double check_array(const std::string& path, const Lattice& array) {
  require_finite(path + "/Spacing", array.spacing);
  double copies = 1;
  for (int axis = 0; axis < 3; ++axis) {
    require_at_least(path + "/Count", array.count[axis], 1);
    if (array.count[axis] > 1 && array.spacing[axis] == 0) {
      throw InputError(path + "/Spacing",
                       fmt::format("the {} copies along {} are all in one place", array.count[axis],
                                   "xyz"[axis]),
                       "Give the distance from one copy to the next");
    }
    copies *= array.count[axis];
  }
  return copies;
}

/// Two boxes with the same axes overlap if their centres are within a box's size along all three.
/// Contact removes a shallow overlap. A deep one is a mistake, such as a gap given as the spacing.
void check_copies_are_apart(const std::string& path, const Group& group, const BoxShape& box) {
  constexpr double deepest_overlap = 0.1;  // of the size
  const Mat3 rotation = rotation_matrix(std::numbers::pi / 180 * group.rotation);
  for (int along = 0; along < 3; ++along) {
    // Row i of the rotation is the lattice's axis i in the box's frame.
    const Vec3 offset = group.array.spacing[along] * rotation[along];
    const auto overlaps = [&](int axis) {
      return std::abs(offset[axis]) < (1 - deepest_overlap) * box.size[axis];
    };
    if (group.array.count[along] > 1 && overlaps(0) && overlaps(1) && overlaps(2)) {
      throw InputError(path + "/Array/Spacing",
                       fmt::format("the boxes overlap along {}", "xyz"[along]),
                       "Give the distance between their centres, not the gap");
    }
  }
}

void check_displacement_is_continuous(const std::string& path, const Signal& signal, double end) {
  if (const auto jump = signal.first_jump(end)) {
    throw InputError(path, fmt::format("the signal jumps at time {}, at an infinite speed", *jump),
                     "Make it start from zero after a Delay, and a Sweep end at zero");
  }
}

void check_shift(const std::string& path, const Motion& motion, const Model& model) {
  std::vector<std::string> drives;
  for (const auto& [drive, signal] : {std::pair{"Displacement", motion.displacement},
                                      {"Velocity", motion.velocity},
                                      {"Acceleration", motion.acceleration}}) {
    if (signal.empty()) continue;
    require_entry(path + "/" + drive, signal, model.signals, "Signals");
    drives.emplace_back(drive);
  }
  if (drives.size() > 1) {
    throw InputError(path + "/" + drives[1], drives[0] + " already gives the shift",
                     "Keep only one of Displacement, Velocity and Acceleration");
  }
  if (drives.empty() && motion.direction != Vec3{}) {
    throw InputError(path + "/Direction", "no signal drives the shift",
                     "Name one in Displacement, Velocity or Acceleration");
  }
  if (!drives.empty()) require_direction(path + "/Direction", motion.direction);
  if (!motion.displacement.empty()) {
    check_displacement_is_continuous(path + "/Displacement", model.signals.at(motion.displacement),
                                     model.time.end);
  }
}

void check_turn(const std::string& path, const Motion& motion, const Model& model) {
  require_finite(path + "/Origin", motion.origin);
  if (!motion.angular_velocity.empty()) {
    require_entry(path + "/Angular Velocity", motion.angular_velocity, model.signals, "Signals");
    require_direction(path + "/Axis", motion.axis);
  } else if (motion.axis != Vec3{}) {
    throw InputError(path + "/Axis", "no signal drives the turn", "Name one in Angular Velocity");
  }
}

void check_obstacle(const std::string& path, const Group& group, const Model& model) {
  if (!std::holds_alternative<PlaneShape>(group.shape)) {
    throw InputError(path + "/Kinematics",
                     "an Obstacle that is not a Plane is not available in this version",
                     "Use planes, or make this group Finite Element");
  }
  if (!group.material.empty()) {
    throw InputError(path + "/Material", "an obstacle has no material", "Remove it");
  }
  if (group.velocity != Vec3{} || group.angular_velocity != Vec3{}) {
    throw InputError(path + (group.velocity != Vec3{} ? "/Velocity" : "/Angular Velocity"),
                     "an obstacle has no initial velocity", "Drive it by a signal, in Motion");
  }
  check_shift(path + "/Motion", group.motion, model);
  check_turn(path + "/Motion", group.motion, model);
}

bool is_still(const Motion& motion) {
  return motion.direction == Vec3{} && motion.axis == Vec3{} && motion.displacement.empty() &&
         motion.velocity.empty() && motion.acceleration.empty() && motion.angular_velocity.empty();
}

void check_moving_group(const std::string& path, const Group& group, const Model& model) {
  if (std::holds_alternative<PlaneShape>(group.shape)) {
    throw InputError(path + "/Shape", "a Plane has no finite mass to move freely",
                     "Set Kinematics to Obstacle");
  }
  require_entry(path + "/Material", group.material, model.materials, "Materials");
  require_finite(path + "/Velocity", group.velocity);
  require_finite(path + "/Angular Velocity", group.angular_velocity);
  if (!is_still(group.motion)) {
    throw InputError(path + "/Motion", "only an obstacle follows a given motion",
                     "Remove it, or give an initial Velocity");
  }
}

struct ModelSize {
  double nodes = 0;
  double planes = 0;
};

void check_limit(const std::string& path, double count, double limit, const char* things) {
  if (count <= limit) return;
  throw InputError(path,
                   fmt::format("with this group the model has {:.3g} {}, and the limit is {:g}",
                               count, things, limit),
                   "Use fewer copies, or a coarser mesh");
}

/// Checks a group, and adds it to `size`.
void check_group(const Group& group, const Model& model, ModelSize& size) {
  const std::string path = "Bodies/" + group.name;
  const bool is_obstacle = group.kinematics == Kinematics::obstacle;
  (is_obstacle ? check_obstacle : check_moving_group)(path, group, model);
  require_finite(path + "/Rotation", group.rotation);
  require_finite(path + "/Position", group.position);
  const double nodes =
      std::visit([&](const auto& shape) { return check_shape(path, shape); }, group.shape);
  const double copies = check_array(path + "/Array", group.array);

  size.nodes += copies * nodes;
  size.planes += is_obstacle ? copies : 0;
  const std::string culprit = copies > 1 ? path + "/Array/Count" : path;
  check_limit(culprit, size.nodes, most_nodes, "nodes");
  check_limit(culprit, size.planes, most_planes, "planes");
  if (const auto* box = std::get_if<BoxShape>(&group.shape)) {
    check_copies_are_apart(path, group, *box);
  }
}

void check_groups(const Model& model) {
  std::set<std::string> names;
  ModelSize size;
  for (const Group& group : model.groups) {
    if (group.name.empty()) throw InputError("Bodies", "a group has no name", "Name each group");
    if (!names.insert(group.name).second) {
      throw InputError("Bodies/" + group.name, "two groups have this name", "Rename one");
    }
    check_group(group, model, size);
  }
  if (size.nodes == 0) {
    throw InputError("Bodies", "there is no moving body",
                     "Add a group whose Kinematics is not Obstacle");
  }
}

void check_solver(const SolverSettings& solver) {
  // Any positive tolerance will do: one that cannot be met asks for a fixed count of iterations.
  if (!std::isfinite(solver.tolerance) || solver.tolerance <= 0) {
    require_positive("Solver/Tolerance", solver.tolerance);
  }
  require_at_least("Solver/Maximum Iterations", solver.maximum_iterations, 1);
}

}  // namespace

void validate(const Model& model) {
  require_finite("Gravity", model.gravity);
  check_time(model.time);
  for (const auto& [name, material] : model.materials) {
    check_material("Materials/" + name, material);
  }
  for (const auto& [name, signal] : model.signals) {
    check_signal("Signals/" + name, signal, model.time.step);
  }
  check_groups(model);
  require_at_least("Contact/Friction", model.contact.friction, 0);
  require_at_least("Contact/Flush Tolerance", model.contact.flush_tolerance, 0);
  check_solver(model.solver);
  require_at_least("Parallel/Imbalance Tolerance", model.parallel.imbalance_tolerance, 1);
}

}  // namespace cairn
