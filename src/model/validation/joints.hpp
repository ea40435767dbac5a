#pragma once

#include "model/model.hpp"

namespace cairn {

/// The groups must be valid. Throws an InputError whose place is a parameter's path.
void validate_joints(const Model& model);

}  // namespace cairn
