#pragma once

#include <optional>
#include <string>
#include <utility>

#include "io/checkpoint/checkpoints.hpp"
#include "io/results/recorder.hpp"
#include "io/results/schedule.hpp"

namespace cairn {

/// Takes a run's checkpoints, each after the results that lead up to it.
class Checkpointer {
 public:
  /// `model` is a ModelRecord's text. `interval` is simulated time, or zero for none. `is_saved`
  /// says that the simulation's present state is a checkpoint already.
  Checkpointer(Checkpoints checkpoints, std::string model, const Simulation& simulation,
               Recorder& recorder, double interval, double time_step, bool is_saved)
      : checkpoints_(std::move(checkpoints)),
        model_(std::move(model)),
        simulation_(simulation),
        recorder_(recorder),
        saved_step_(is_saved ? simulation.steps() : -1) {
    if (interval > 0) schedule_.emplace(interval, time_step);
  }

  /// Whether the last step reached a multiple of the interval, or the end of a stage.
  [[nodiscard]] bool is_due() const {
    return schedule_ && simulation_.steps() > 0 &&
           (simulation_.ends_stage() ||
            schedule_->is_due(simulation_.last_time(), simulation_.time()));
  }

  /// Unless this step has one. Collective.
  void save() {
    if (std::exchange(saved_step_, simulation_.steps()) == simulation_.steps()) return;
    recorder_.checkpoint([&] { checkpoints_.save(simulation_, model_); });
  }

 private:
  Checkpoints checkpoints_;
  std::string model_;
  const Simulation& simulation_;
  Recorder& recorder_;
  std::optional<Schedule> schedule_;
  long long saved_step_;
};

}  // namespace cairn
