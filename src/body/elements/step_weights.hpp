#pragma once

namespace cairn {

/// The step's matrix is A = M + damping · C + stiffness · K, where C = Σ η K over the blocks. They
/// are h/2 and h²/4 for the linearly implicit scheme, and zero for the explicit one.
struct StepWeights {
  double damping = 0;
  double stiffness = 0;
};

}  // namespace cairn
