#pragma once

#include <vector>

#include "body/body.hpp"
#include "core/rigid_map.hpp"

namespace cairn {

struct BodyRecord {
  BodyIdentity identity{};
  RigidMap start{};  ///< its rotation and its centre, when it entered
  RigidMotion motion{};
  long long state_size = 0;  ///< of its part of BodyRecords::states; zero for a body that is new
  double surplus = 0;        ///< see body/surplus.hpp
};

/// All that there is to know of some bodies between steps, as plain data that means the same on
/// any rank and in a checkpoint.
struct BodyRecords {
  std::vector<BodyRecord> bodies;
  std::vector<Vec3> states;  ///< from Batch::pack, for one body after the other
};

}  // namespace cairn
