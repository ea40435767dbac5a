#pragma once

#include <vector>

#include "solver/merit.hpp"

namespace cairn {

/// Impulses, with their velocities and their merit.
struct Iterate {
  std::vector<Vec3> impulses;
  std::vector<Vec3> velocities;
  double merit = 0;
};

/// What a solve did. It is the same on every rank.
struct SolveReport {
  int iterations = 0;
  long long matvecs = 0;  ///< products with W; a sweep counts as one
  double merit = 0;
  bool converged = true;
  bool fell_back = false;
};

/// What the methods share during one solve.
struct SolveContext {
  const ContactProblem& problem;
  const Merit& merit;
  double tolerance = 0;
  PqnForm form = PqnForm::adaptive;
  double first_merit = 0;
  SolveReport report{};

  /// Computes U = W R + B and g for the iterate's impulses. Collective.
  void evaluate(Iterate& iterate);

  /// The same, after projecting the impulses on their cones.
  void project_and_evaluate(Iterate& iterate);

  /// Whether `best` passes the tolerance and improves on the start.
  ///
  /// A warm start that only just passes would leave its error in the bodies at every step, so
  /// stacks would creep and tremble. So the solve also cuts the start's residual tenfold, unless
  /// that takes many iterations or the residual is round-off. A scene at rest then settles to
  /// round-off.
  ///
  /// The report's form asks only for the tolerance, but of a do–while loop.
  [[nodiscard]] bool is_done(const Iterate& best) const {
    if (form == PqnForm::report) return report.iterations > 0 && best.merit <= tolerance;
    const bool improved = best.merit <= first_merit / 100 || report.iterations >= 6;
    return best.merit <= tolerance && (improved || best.merit <= Merit::round_off);
  }
};

}  // namespace cairn
