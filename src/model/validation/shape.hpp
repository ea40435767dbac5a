#pragma once

#include <string>

#include "model/model.hpp"

namespace cairn {

/// Checks that the shape of the group at `path` is sound, and suits the group's kinematics. Returns
/// the shape's count of nodes, as a double so that products cannot overflow.
double validate_shape(const std::string& path, const Group& group);

}  // namespace cairn
