#pragma once

#include <string>

#include "core/signal.hpp"

namespace cairn {

/// Checks the signal at `path`, which is sampled once in each time `step`.
void validate_signal(const std::string& path, const Signal& signal, double step);

}  // namespace cairn
