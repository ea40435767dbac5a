#pragma once

#include "model/model.hpp"

namespace cairn {

/// Checks the sinks, gauges and probes. Throws an InputError whose place is a parameter's path.
void validate_flows(const Model& model);

}  // namespace cairn
