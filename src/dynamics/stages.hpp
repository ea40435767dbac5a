#pragma once

#include <string>
#include <vector>

#include "core/step_context.hpp"
#include "dynamics/state/stage_progress.hpp"
#include "model/model.hpp"
#include "observe/observations.hpp"

namespace cairn {

/// A model's stages on the axis of time. A model with a Time has one, which is dynamic.
class Stages {
 public:
  explicit Stages(const Model& model);

  [[nodiscard]] bool are_given() const { return !stages_.empty(); }
  [[nodiscard]] const Stage& operator[](int stage) const { return stages_[stage]; }
  [[nodiscard]] double start_of(int stage) const { return starts_[stage]; }
  [[nodiscard]] bool ends_stage(const StepContext& step) const {
    return are_given() && step.end >= starts_[step.stage + 1];
  }

  /// The step after `last`, and in a static stage the longest increment. The last stage goes on
  /// past its end. It starts `progress` anew for another stage.
  [[nodiscard]] StepContext after(const StepContext& last, StageProgress& progress) const;
  /// The steps from there to the end, if no increment is shortened.
  [[nodiscard]] long long steps_after(const StepContext& last) const;
  /// Those that have begun by then, or with the stage `current`.
  [[nodiscard]] std::vector<StageState> states(double time, int current) const;

 private:
  TimeSettings time_;
  std::vector<Stage> stages_;
  std::vector<double> starts_{0};  ///< and the end
};

}  // namespace cairn
