#pragma once

#include "distribution/scene.hpp"

namespace cairn {

/// After a step, sets the speed of each obstacle that is to bear a force. Those of one group move
/// as one. Collective.
void steer_walls(Scene& scene);

}  // namespace cairn
