#pragma once

#include "model/model.hpp"

namespace cairn {

/// Checks each load against its group, whose shape must be sound, and against the other supports.
void validate_loads(const Model& model);

}  // namespace cairn
