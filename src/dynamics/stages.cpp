#include "dynamics/stages.hpp"

#include <algorithm>
#include <cmath>

#include "model/timeline.hpp"

namespace cairn {

Stages::Stages(const Model& model) : time_(model.time), stages_(model.stages) {
  for (const Stage& stage : stages_) starts_.push_back(starts_.back() + stage.duration);
}

StepContext Stages::after(const StepContext& last, StageProgress& progress) const {
  if (!are_given()) return StepContext::uniform(last.number + 1, time_.step, last.gravity);
  const bool moves_on = ends_stage(last) && last.stage + 1 < std::ssize(stages_);
  if (moves_on) progress = {};
  const int index = last.stage + (moves_on ? 1 : 0);
  const Stage& stage = stages_[index];
  const double step = step_of(stage);
  const double done = stage.is_static() ? std::floor((last.end - starts_[index]) / step + 1e-9)
                                        : static_cast<double>(progress.steps);
  const bool is_last = std::llround(done + 1) == std::llround(stage.duration / step);
  return {.number = last.number + 1,
          .start = last.end,
          .end = is_last ? starts_[index + 1] : starts_[index] + (done + 1) * step,
          .length = step,
          .gravity = last.gravity,
          .stage = index,
          .is_static = stage.is_static()};
}

long long Stages::steps_after(const StepContext& last) const {
  if (!are_given()) return steps_to(time_.end, time_.step) - last.number;
  long long steps = 0;
  for (int s = last.stage; s < std::ssize(stages_); ++s) {
    const double left = starts_[s + 1] - std::max(last.end, starts_[s]);
    if (left > 0) steps += std::max(steps_to(left, step_of(stages_[s])), 1LL);
  }
  return steps;
}

std::vector<StageState> Stages::states(double time, int current) const {
  std::vector<StageState> states;
  for (int s = 0; s <= current && are_given(); ++s)
    states.push_back({stages_[s].name,
                      time >= starts_[s + 1] ? StageStatus::finished : StageStatus::running,
                      std::min(time, starts_[s + 1])});
  return states;
}

}  // namespace cairn
