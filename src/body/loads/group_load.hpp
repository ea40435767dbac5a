#pragma once

#include "body/loads/body_load.hpp"

namespace cairn {

/// A load that is spread over the mass of each body of a group. Its vectors are in space.
struct GroupLoad {
  int index = -1;  ///< among the model's loads, if it is one
  int group = -1;  ///< negative for all
  Vec3 acceleration{};
  Vec3 force{};
  Vec3 moment{};
  Vec3 arm{};  ///< from the centre of mass to the force's point, at the start
  Signal signal{ConstantWave{1}};
  StageSet stages{};

  Resultant total{};  ///< on this rank's bodies, in the last step
};

}  // namespace cairn
