#pragma once

#include <vector>

namespace cairn {

/// Two bodies, or a body and an obstacle, that overlap.
struct Overlap {
  long long body = 0;
  int group = 0;
  long long other_body = -1;  ///< negative for an obstacle
  int other_group = 0;
  double depth = 0;
};

/// The overlaps at the start that are deeper than rounding, but shallow enough to be pushed out.
struct StartingOverlaps {
  long long count = 0;
  std::vector<Overlap> deepest;  ///< at most ten, the deepest first

  // The pairs, however shallow their overlap, for which it does not end in a rigid move:
  long long strained = 0;   ///< it becomes strain
  long long faceted = 0;    ///< it is within the error of their meshes, and counts as touching
  long long ignored = 0;    ///< it counts as touching, as the model asks
  long long jammed = 0;     ///< no move removes it, and nothing can yield
  double interference = 0;  ///< the deepest that becomes strain
  int take_up_steps = 0;    ///< over which it does
};

}  // namespace cairn
