#pragma once

#include "core/traffic.hpp"
#include "distribution/workload.hpp"
#include "observe/observations.hpp"
#include "solver/iterate.hpp"

namespace cairn {

/// Adds up what the steps of a run did.
class RunCounters {
 public:
  /// Over the whole run, and but for the seconds the same on every rank.
  struct Totals {
    long long contacts = 0;
    long long iterations = 0;
    long long matvecs = 0;
    long long unconverged_steps = 0;
    long long fallback_steps = 0;
    double merit_max = 0;
    double penetration_max = 0;
    SolverWork work{};
    long long body_space_steps = 0;
    ToleratedMisses misses{};
    long long newton_steps = 0;
    long long linear_iterations = 0;
  };

  /// `before` is the traffic() at the start of the step. `tolerated` is its length if it may miss
  /// the tolerance, and otherwise zero.
  void add(const StepReport& step, const SolveReport& solve, double tolerated,
           const Traffic& before);

  /// All but the count of rebalances. `seconds` are this rank's. Collective.
  [[nodiscard]] RunStatistics statistics(const Scene& scene, const PhaseSeconds& seconds) const;

  /// This rank's, in the last step.
  [[nodiscard]] Workload workload(const Scene& scene) const;

  // For a checkpoint. The last step's contacts are not saved, so their work is.
  [[nodiscard]] const Totals& totals() const { return totals_; }
  void resume(long long steps, const Totals& totals, double constraint_work);

 private:
  [[nodiscard]] RankStatistics own_statistics(const Scene& scene) const;

  long long steps_ = 0;
  Totals totals_{};

  // Since the start or the restart:
  long long first_step_ = 0;
  double first_constraint_work_ = 0;
  Traffic traffic_{};
};

}  // namespace cairn
