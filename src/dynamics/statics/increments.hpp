#pragma once

#include <optional>
#include <string>
#include <vector>

#include "dynamics/stages.hpp"
#include "dynamics/state/run_state.hpp"
#include "dynamics/statics/equilibrium.hpp"

namespace cairn {

/// Chooses the increments of static stages, and finds where equilibrium ends.
class Increments {
 public:
  /// The last three must outlive this object.
  Increments(const Model& model, const Stages& stages, Integrator& integrator, RunState& run);

  /// Takes the scene to an equilibrium, at `longest.end` or before. Returns none, with the scene as
  /// it was, if there is none any later. Throws a RunError if it cannot tell, and StepAbandoned if
  /// it is interrupted. Collective.
  [[nodiscard]] std::optional<SolveReport> take(const StepContext& longest);

  /// After a collapse: the bodies at the last equilibrium, with the motion that ended it for their
  /// velocities.
  [[nodiscard]] const std::optional<Fields>& mechanism() const { return mechanism_; }

 private:
  struct Support {
    Signal signal;
    StageSet stages;
  };

  [[nodiscard]] bool has_drives(const StepContext& increment) const;
  /// Turns a body's failure into the increment's, and keeps its message.
  [[nodiscard]] Increment attempt(const StepContext& increment);
  void come_to_rest(StepContext& first);
  void collapse(Fields fallen);
  [[noreturn]] void give_up(const StepContext& increment) const;

  const Stages& stages_;
  Integrator& integrator_;
  RunState& run_;
  std::vector<Support> moving_supports_;
  std::string fault_;
  std::optional<Fields> mechanism_;
};

}  // namespace cairn
