#pragma once

#include "model/model.hpp"

namespace cairn {

/// Checks the law of contact, and that its pairs name groups that can touch.
void validate_contact(const Model& model);

}  // namespace cairn
