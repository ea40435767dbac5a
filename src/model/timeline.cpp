#include "model/timeline.hpp"

#include <algorithm>

#include "core/step_context.hpp"

namespace cairn {

double step_of(const Stage& stage) {
  return stage.duration / static_cast<double>(std::max(steps_to(stage.duration, stage.step), 1LL));
}

double first_step_of(const Model& model) {
  return model.stages.empty() ? model.time.step : step_of(model.stages.front());
}

TimeSettings time_of(const Model& model) {
  if (model.stages.empty()) return model.time;
  TimeSettings time;
  for (const Stage& stage : model.stages) {
    time.end += stage.duration;
    if (!stage.is_static()) time.step = std::max(time.step, step_of(stage));
  }
  if (time.step == 0) time.step = first_step_of(model);
  return time;
}

bool has_static_stage(const Model& model) {
  return std::ranges::any_of(model.stages, &Stage::is_static);
}

std::vector<int> stage_indices(const Model& model, const Load& load) {
  const bool is_pretension = load.type == LoadType::pretension;
  std::vector<int> indices;
  for (int s = 0; s < std::ssize(model.stages); ++s) {
    const Stage& stage = model.stages[s];
    const bool is_named =
        load.stages.empty() ? is_pretension : std::ranges::count(load.stages, stage.name) > 0;
    if (is_named && (stage.is_static() || !is_pretension)) indices.push_back(s);
  }
  return indices;
}

}  // namespace cairn
