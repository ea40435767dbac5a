#include "model/validation/checks.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "model/timeline.hpp"
#include "model/validation/values.hpp"

namespace cairn {
namespace {

void check_displacement_is_continuous(const std::string& path, const Signal& signal, double end) {
  if (const auto jump = signal.first_jump(end)) {
    throw InputError(path, fmt::format("the signal jumps at time {}, at an infinite speed", *jump),
                     "Make it start from zero after a Delay, a Sweep end at zero, and a File be "
                     "Held Outside its times");
  }
}

void check_shift(const std::string& path, const Shift& shift, const Model& model) {
  std::vector<std::string> drives;
  for (const auto& [drive, signal] : {std::pair{"Displacement", shift.displacement},
                                      {"Velocity", shift.velocity},
                                      {"Acceleration", shift.acceleration}}) {
    if (signal.empty()) continue;
    require_entry(path + "/" + drive, signal, model.signals, "Signals");
    drives.emplace_back(drive);
  }
  if (drives.size() > 1) {
    throw InputError(path + "/" + drives[1], drives[0] + " already gives the shift",
                     "Keep only one of Displacement, Velocity and Acceleration, and put any other "
                     "under Motion/Shifts");
  }
  if (drives.empty() && shift.direction != Vec3{}) {
    throw InputError(path + "/Direction", "no signal drives the shift",
                     "Name one in Displacement, Velocity or Acceleration");
  }
  if (!shift.displacement.empty()) {
    check_displacement_is_continuous(path + "/Displacement", model.signals.at(shift.displacement),
                                     time_of(model).end);
  }
}

void check_force(const std::string& path, const Motion& motion, const Model& model) {
  require_entry(path, motion.force, model.signals, "Signals");
  if (!(motion.displacement + motion.velocity + motion.acceleration).empty()) {
    throw InputError(path, "another signal already gives the shift",
                     "Put that one under Motion/Shifts");
  }
  if (has_static_stage(model)) {
    throw InputError(path, "an obstacle finds its force only in dynamic stages",
                     "Make it a Rigid body with a load of the Type Force");
  }
  if (model.solver.method == SolverMethod::penalty)
    throw InputError(path, "the penalty law cannot steer an obstacle",
                     "Choose another Solver/Method");
}

void check_shifts(const std::string& path, const Motion& motion, const Model& model) {
  if (motion.force.empty()) {
    check_shift(path, motion.own_shift(), model);
  } else {
    check_force(path + "/Force", motion, model);
  }
  std::set<std::string> names;
  for (const Shift& shift : motion.shifts) {
    const std::string place = require_new_name(path + "/Shifts", shift.name, names);
    check_shift(place, shift, model);
    if (shift.direction != Vec3{}) continue;
    throw InputError(place, "no signal drives the shift",
                     "Name one in Displacement, Velocity or Acceleration, and give a Direction");
  }
}

void check_turn(const std::string& path, const Motion& motion, const Model& model) {
  if (!motion.angular_velocity.empty()) {
    require_entry(path + "/Angular Velocity", motion.angular_velocity, model.signals, "Signals");
  } else if (motion.axis != Vec3{}) {
    throw InputError(path + "/Axis", "no signal drives the turn", "Name one in Angular Velocity");
  }
}

bool is_still(const Motion& motion) {
  return motion.direction == Vec3{} && motion.axis == Vec3{} && motion.displacement.empty() &&
         motion.velocity.empty() && motion.acceleration.empty() &&
         motion.angular_velocity.empty() && motion.shifts.empty() && motion.force.empty();
}

}  // namespace

void validate_motion(const std::string& path, const Group& group, const Model& model) {
  if (group.kinematics == Kinematics::obstacle) {
    check_shifts(path + "/Motion", group.motion, model);
    check_turn(path + "/Motion", group.motion, model);
  } else if (!is_still(group.motion)) {
    throw InputError(path + "/Motion", "only an obstacle follows a given motion",
                     "Remove it, or give an initial Velocity");
  } else if (group.surface_velocity != Vec3{}) {
    throw InputError(path + "/Surface Velocity", "only an obstacle can be a belt", "Remove it");
  }
}

}  // namespace cairn
