#include "setup/group_loads.hpp"

#include <algorithm>

#include "model/timeline.hpp"

namespace cairn {

std::vector<GroupLoad> group_loads_of(const Model& model,
                                      std::span<const std::vector<BodyTemplate>> templates) {
  std::vector<GroupLoad> loads;
  // The potential energy stays that of the full gravity, so the difference is a load that does
  // work.
  if (!model.gravity_signal.empty()) {
    loads = {{.acceleration = model.gravity, .signal = model.signals.at(model.gravity_signal)},
             {.acceleration = -model.gravity}};
  }
  for (int l = 0; l < std::ssize(model.loads); ++l) {
    const Load& load = model.loads[l];
    const auto group = std::ranges::find(model.groups, load.group, &Group::name);
    if (load.has_set() || load.type == LoadType::pretension || load.type == LoadType::temperature ||
        (load.point && group->kinematics == Kinematics::finite_element))
      continue;
    GroupLoad& made =
        loads.emplace_back(GroupLoad{l, static_cast<int>(group - model.groups.begin())});
    if (load.type == LoadType::acceleration) made.acceleration = load.vector;
    if (load.type == LoadType::force) made.force = load.vector;
    if (load.type == LoadType::moment) made.moment = load.vector;
    made.stages = {stage_indices(model, load)};
    if (load.point) made.arm = *load.point - seed_of(*group, templates[made.group], 0).centre;
    if (!load.signal.empty()) made.signal = model.signals.at(load.signal);
  }
  return loads;
}

}  // namespace cairn
