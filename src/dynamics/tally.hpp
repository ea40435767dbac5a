#pragma once

#include "dynamics/observations.hpp"
#include "dynamics/scene.hpp"

namespace cairn {

/// Adds up what the steps of a run did.
class Tally {
 public:
  void add(const StepReport& step);
  void add_matvecs(long long count) { totals_.matvecs += count; }

  /// This rank's.
  [[nodiscard]] PhaseSeconds& seconds() { return totals_.phase_seconds; }

  /// Collective.
  [[nodiscard]] RunStatistics statistics(const Scene& scene) const;

 private:
  long long steps_ = 0;
  long long contacts_ = 0;
  long long iterations_ = 0;
  RunStatistics totals_{};
};

}  // namespace cairn
