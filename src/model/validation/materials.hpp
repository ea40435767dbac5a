#pragma once

#include <string>

#include "model/model.hpp"

namespace cairn {

/// Checks that each element of a group of moving bodies has one material that suits it, and that an
/// obstacle has none. The group's shape must be sound.
void validate_materials(const std::string& path, const Group& group, const Model& model);

}  // namespace cairn
