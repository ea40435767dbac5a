#pragma once

#include <filesystem>
#include <string>

#include "io/report/run_results.hpp"

namespace cairn {

/// Force against displacement, for each load and each obstacle that pushes, in a run with stages or
/// joints. It is empty if there is none.
[[nodiscard]] std::string capacity_section(const std::filesystem::path& folder,
                                           const RunResults& results);

}  // namespace cairn
