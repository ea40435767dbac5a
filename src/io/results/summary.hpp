#pragma once

#include <cstdint>
#include <string>

#include "dynamics/observations.hpp"
#include "io/results/folder.hpp"

namespace cairn {

enum class RunStatus : std::uint8_t { finished, interrupted, failed };

/// How a run went. It is the same on every rank.
struct RunSummary {
  RunStatus status = RunStatus::finished;
  std::string error{};  ///< why it failed
  long long steps = 0;
  double time = 0;
  int ranks = 1;
  int threads = 1;  ///< of one rank
  double wall_seconds = 0;
  double output_seconds = 0;
  long long peak_memory_bytes = 0;  ///< summed over the ranks
  RunStatistics statistics{};
};

/// Writes summary.json. One rank calls it.
void write_summary(const ResultFolder& folder, const RunSummary& summary);

}  // namespace cairn
