#pragma once

#include "geometry/bounding_box.hpp"

namespace cairn {

/// How far a run is through its stages. The stage itself is that of the scene's last step.
struct StageProgress {
  long long steps = 0;  ///< in this stage

  // In a static one:
  double increment = BoundingBox::far;  ///< the longest that is tried next
  double ceiling = BoundingBox::far;    ///< the earliest time at which a mechanism was met
};

}  // namespace cairn
