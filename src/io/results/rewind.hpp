#pragma once

#include <string>
#include <vector>

#include "io/results/folder.hpp"

namespace cairn {

/// Where a restarted run takes up its results.
struct ResumePoint {
  long long step = 0;
  double time = 0;
  double last_picture = 0;                ///< later pictures go
  std::vector<std::string> new_tables{};  ///< that the run has not had so far
};

/// Removes all that a run wrote after that point. It can be killed at any moment and called again.
/// Returns a sentence for each table that lacks rows from before. One rank calls it.
[[nodiscard]] std::vector<std::string> rewind_results(const ResultFolder& folder,
                                                      const ResumePoint& point);

}  // namespace cairn
