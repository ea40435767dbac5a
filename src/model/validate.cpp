#include "model/validate.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/names.hpp"
#include "model/parameters/describe.hpp"
#include "model/parameters/range_check.hpp"
#include "model/timeline.hpp"
#include "model/validation/checks.hpp"
#include "model/validation/values.hpp"

namespace cairn {
namespace {

constexpr double max_steps = 1e9;

void check_step_count(const std::string& path, const std::string& end, double duration,
                      double step) {
  if (duration / step <= max_steps) return;
  throw InputError(path + "/Step",
                   fmt::format("it takes {:.3g} steps to reach {}, and the limit is {:g}",
                               duration / step, end, max_steps),
                   "Take a longer step or an earlier end");
}

/// Returns the shortest step.
double check_time(const Model& model) {
  if (model.stages.empty()) {
    check_step_count("Time", "Time/End", model.time.end, model.time.step);
    return model.time.step;
  }
  if (model.time.step != 0 || model.time.end != 0)
    throw InputError("Time", "the model also has Stages", "Remove one of them");
  std::set<std::string> names;
  for (const Stage& stage : model.stages) {
    const std::string path = require_new_name("Stages", stage.name, names);
    check_step_count(path, "the end of the stage", stage.duration, stage.step);
  }
  return std::ranges::min(model.stages, {}, &Stage::step).step;
}

void check_static_stages(const Model& model) {
  if (!has_static_stage(model)) return;
  for (const Group& group : model.groups) {
    if (group.scheme != Scheme::fully_explicit || !is_deformable(group.kinematics)) continue;
    throw InputError("Bodies/" + group.name + "/Scheme",
                     "a static stage cannot take an explicit body",
                     "Use the Linearly Implicit scheme");
  }
  if (model.solver.method != SolverMethod::penalty) return;
  throw InputError("Solver/Method", "a static stage cannot take the penalty law",
                   "Use PQN, and give the contacts a Stiffness");
}

void check_mass_damping(const Model& model) {
  for (const Group& group : model.groups) {
    for (const auto& [block, name] : group.block_materials) {
      if (!model.materials.contains(group.material) ||
          model.materials.at(name).mass_damping == model.materials.at(group.material).mass_damping)
        continue;
      throw InputError("Materials/" + name + "/Mass Damping",
                       fmt::format("it differs from that of {}, and both are in {}",
                                   in_quotes(group.material), in_quotes(group.name)),
                       "Give all materials of one group the same");
    }
  }
}

}  // namespace

void validate(const Model& model) {
  Model copy = model;  // a visitor may change what it is shown
  RangeCheck check;
  describe(check, copy);

  const double shortest_step = check_time(model);
  for (const auto& [name, signal] : model.signals) {
    validate_signal("Signals/" + name, signal, shortest_step);
  }
  validate_groups(model);
  check_static_stages(model);
  check_mass_damping(model);
  validate_loads(model);
  validate_joints(model);
  validate_flows(model);
  validate_contact(model);
  validate_grains(model);
  validate_solver(model.solver);
  validate_method_suits_laws(model);
}

}  // namespace cairn
