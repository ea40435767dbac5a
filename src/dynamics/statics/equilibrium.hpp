#pragma once

#include <cstdint>

#include "dynamics/integrator.hpp"

namespace cairn {

/// What became of one increment of a static stage. It is the same on every rank.
struct Increment {
  enum class Outcome : std::uint8_t {
    equilibrium,
    mechanism,  ///< bodies run away, and nothing that they meet slows them
    too_long,   ///< its drives move the bodies further than contacts can be foreseen
    failure,    ///< of the solver, or of the iteration
    interrupted
  };

  Outcome outcome = Outcome::failure;
  SolveReport solve{};  ///< the last, with the work of all
  double fullness = 0;  ///< the motion of its drives, over the most that an increment may have
};

/// Takes a scene at rest to its equilibrium under the loads at `increment.end`, by static steps.
///
/// Each is a step of the proximal point method: the bodies' mass stands in for whatever does not
/// hold them yet, and bears nothing once they have stopped. It goes no further than contacts were
/// looked for. The length of the steps starts as `increment.length`, and adapts.
/// `increment.is_driven` says whether an obstacle or a support moves in it. With `polishes` it goes
/// on to round-off, as far as that comes quickly. Collective.
[[nodiscard]] Increment find_equilibrium(const StepContext& increment, bool polishes,
                                         Integrator& integrator, Scene& scene);

}  // namespace cairn
