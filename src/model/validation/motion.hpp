#pragma once

#include <string>

#include "model/model.hpp"

namespace cairn {

/// Checks the Motion of the group at `path`. A group that is not an obstacle must have none.
void validate_motion(const std::string& path, const Group& group, const Model& model);

}  // namespace cairn
