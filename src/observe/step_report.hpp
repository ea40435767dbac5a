#pragma once

#include "distribution/scene.hpp"
#include "observe/observations.hpp"
#include "solver/iterate.hpp"

namespace cairn {

/// Of the scene's last step. Throws a RunError if the motion is no longer finite, or a body is
/// crushed flat. Collective.
[[nodiscard]] StepReport report_step(const Scene& scene, const SolveReport& solve);

}  // namespace cairn
