#pragma once

#include <optional>
#include <vector>

#include "io/report/run_results.hpp"

namespace cairn {

/// The run's own verdicts, or for want of those what its tables show. `body_size` is that of the
/// smallest body, where it is known.
[[nodiscard]] std::vector<Verdict> verdicts_on(const RunResults& results,
                                               std::optional<double> body_size);

}  // namespace cairn
