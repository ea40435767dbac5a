#pragma once

#include "core/timer.hpp"
#include "observe/observations.hpp"
#include "observe/step_observer.hpp"

namespace cairn {

/// Shares out this rank's wall-clock time among the phases. As the last observer, it counts the
/// others' work too.
class PhaseTimer final : public StepObserver {
 public:
  /// Leaves the time so far uncounted.
  void restart() { clock_ = {}; }
  /// Adds the time since the last call to a phase.
  void charge(double PhaseSeconds::*phase) { seconds_.*phase += clock_.lap(); }
  [[nodiscard]] const PhaseSeconds& seconds() const { return seconds_; }

  void after_free_velocity() override { charge(&PhaseSeconds::bodies); }
  void after_problem() override { charge(&PhaseSeconds::contact); }
  void after_solve() override { charge(&PhaseSeconds::solver); }
  void before_impulses(std::span<const ExternalImpulse> /*external*/) override {
    charge(&PhaseSeconds::contact);
  }
  void after_motion() override { charge(&PhaseSeconds::bodies); }

 private:
  Stopwatch clock_;
  PhaseSeconds seconds_;
};

}  // namespace cairn
