#include "solver/packed/accelerated_sweeps.hpp"

#include <algorithm>

namespace cairn {

void accelerated_sweeps(Predictor& predictor, SolveContext& context, Iterate& best,
                        Iterate& scratch) {
  constexpr double round_off_of_floats = 1e-14;
  if (!context.goes_on(best)) return;
  PackedDelassus* packed = packed_form(context);
  if (packed == nullptr) return;
  scratch.impulses.resize(context.problem.size());
  for (bool gains = true; gains && context.goes_on(best);) {
    // The sweeps only estimate the merit, so a later round must ask for more than the last got.
    const double goal =
        std::max(std::min(context.wanted_merit(), best.merit / 4), round_off_of_floats);
    context.report.iterations += predictor.predict(
        *packed, context, best, {goal, 1.0 * (context.last_iteration - context.report.iterations)},
        scratch.impulses);
    context.project_and_evaluate(scratch);
    gains = scratch.merit < 0.9 * best.merit;
    if (scratch.merit < best.merit) std::swap(best, scratch);
  }
}

}  // namespace cairn
