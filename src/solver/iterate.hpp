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

  /// Computes U = W R + B and g for the iterate's impulses. Collective.
  void evaluate(Iterate& iterate) {
    iterate.velocities.resize(problem.size());
    problem.delassus.multiply(iterate.impulses, iterate.velocities);
    for (int c = 0; c < problem.size(); ++c) iterate.velocities[c] += problem.free_velocity[c];
    iterate.merit = merit(iterate.impulses, iterate.velocities);
    ++report.matvecs;
  }

  /// g is a ratio of squares, so a warm start that only just passes would leave a steady velocity,
  /// and stacks would creep. Hence at least one iteration, unless g is round-off.
  [[nodiscard]] bool is_done(const Iterate& best) const {
    return best.merit <= tolerance && (report.iterations > 0 || best.merit <= Merit::round_off);
  }
};

}  // namespace cairn
