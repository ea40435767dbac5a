#pragma once

#include <vector>

#include "solver/merit.hpp"

namespace cairn {

/// Impulses in their cones, with their velocities and their merit.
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
  SolveReport report{};

  /// Projects the iterate's impulses on their cones, then computes U = W R + B and g. Collective.
  void project_and_evaluate(Iterate& iterate);

  /// g is a ratio of squares, so a warm start that only just passes would leave a steady velocity,
  /// and stacks would creep. Hence at least one iteration, unless g is round-off.
  [[nodiscard]] bool is_done(const Iterate& best) const {
    return best.merit <= tolerance && (report.iterations > 0 || best.merit <= Merit::round_off);
  }
};

}  // namespace cairn
