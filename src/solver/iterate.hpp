#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <vector>

#include "core/timer.hpp"
#include "solver/merit.hpp"
#include "solver/solver_work.hpp"
#include "solver/tuning.hpp"

namespace cairn {

/// Impulses, with their velocities and how far they are from a solution.
struct Iterate {
  std::vector<Vec3> impulses;
  std::vector<Vec3> velocities;
  double merit = 0;
  double error = 0;  ///< what the tolerance bounds; see ErrorMeasure

  /// A copy, by all threads.
  void assign(const Iterate& other);

  /// Becomes `other` if that is better.
  void keep_better(const Iterate& other) {
    if (other.error < error) assign(other);
  }
};

enum class ErrorMeasure {
  merit,
  fclib  ///< see fclib_error()
};

/// What ends a solve, beside the settings' tolerance and count of iterations.
struct SolveGoal {
  ErrorMeasure measure = ErrorMeasure::merit;

  /// Of wall-clock time. Only for one rank, as several would not agree when it is over.
  double seconds = std::numeric_limits<double>::infinity();

  double effort = std::numeric_limits<double>::infinity();  ///< see SolveReport

  /// An error above the tolerance that will do, if PQN does not readily get further.
  double sufficient_error = 0;

  /// Is asked now and then, on all ranks together, whether to give up. They must agree.
  std::function<bool()> is_interrupted{};
};

/// What a solve did. But for the seconds, it is the same on every rank.
struct SolveReport {
  int iterations = 0;
  long long matvecs = 0;  ///< products with W; a sweep counts as one
  double merit = 0;
  bool converged = true;
  bool fell_back = false;
  double error = 0;
  int factorisations = 0;
  double effort = 0;  ///< all that it did, as the count of packed sweeps that would take as long
  bool in_body_space = false;  ///< whether any Newton step was
  bool was_interrupted = false;
  double residual_speed = 0;  ///< see Merit
  SolverWork work{};
  long long newton_steps = 0;       ///< of the default method
  long long linear_iterations = 0;  ///< of GMRES, in those

  /// This solve, with the work of an earlier one that it replaces.
  [[nodiscard]] SolveReport after(const SolveReport& earlier) const {
    SolveReport both = *this;
    both.iterations += earlier.iterations;
    both.newton_steps += earlier.newton_steps;
    both.linear_iterations += earlier.linear_iterations;
    both.matvecs += earlier.matvecs;
    both.factorisations += earlier.factorisations;
    both.effort += earlier.effort;
    both.work += earlier.work;
    both.fell_back = fell_back || earlier.fell_back;
    both.in_body_space = in_body_space || earlier.in_body_space;
    both.was_interrupted = was_interrupted || earlier.was_interrupted;
    return both;
  }
};

/// What the methods share during one solve.
struct SolveContext {
  const ContactProblem& problem;
  const Merit& merit;
  double tolerance = 0;
  PqnForm form = PqnForm::adaptive;
  int last_iteration = 0;  ///< the count in the report at which a method must stop
  SolveGoal goal{};
  Stopwatch clock{};

  /// The start's merit, or infinity if the solve need not improve on it.
  double first_merit = std::numeric_limits<double>::infinity();
  SolveReport report{};
  long long next_poll = tuning::products_between_polls;
  double charged_seconds = 0;

  /// Counts products with W, each of which took that effort.
  void count(long long products, double effort) {
    report.matvecs += products;
    report.effort += static_cast<double>(products) * effort;
  }

  /// Counts a Newton step, and what its GMRES did.
  void count_newton_step(int iterations, int products) {
    count(products, tuning::gmres_effort);
    ++report.iterations;
    ++report.newton_steps;
    report.linear_iterations += iterations;
  }

  /// Calls work(), and puts its products and its time down to a stage.
  template <class Work>
  void in_stage(SolverStage stage, const Work& work) {
    const Stopwatch watch;
    const long long before = report.matvecs;
    charged_seconds = 0;
    work();
    report.work[stage].products += report.matvecs - before;
    report.work[stage].seconds += watch.seconds() - charged_seconds;
  }
  /// Puts time down to a stage, and not to the one that is under way.
  void charge(SolverStage stage, double seconds) {
    report.work[stage].seconds += seconds;
    charged_seconds += seconds;
  }

  /// velocities = W impulses, counted. Collective.
  void multiply(std::span<const Vec3> impulses, std::vector<Vec3>& velocities);

  /// Computes the iterate's merit and error from its impulses and velocities. Collective.
  void judge(Iterate& iterate) const;

  /// The same, after computing U = W R + B.
  void evaluate(Iterate& iterate);

  /// The same, after projecting the impulses on their cones.
  void project_and_evaluate(Iterate& iterate);

  /// Whether `best` passes the tolerance and improves on the start.
  ///
  /// A warm start that only just passes would leave its error in the bodies at every step, so
  /// stacks would creep and tremble. So the solve also cuts the start's residual tenfold, unless
  /// that takes many iterations or a second factorisation, or the residual is round-off. A scene at
  /// rest then settles to round-off.
  ///
  /// The report's form asks only for the tolerance, but of a do–while loop.
  [[nodiscard]] bool is_done(const Iterate& best) const {
    if (form == PqnForm::koziara_2017) return report.iterations > 0 && best.error <= tolerance;
    const bool improved =
        best.merit <= first_merit / 100 || report.iterations >= 6 || report.factorisations > 0;
    return best.error <= tolerance && (improved || best.merit <= Merit::round_off);
  }

  /// The merit that would end the solve.
  [[nodiscard]] double wanted_merit() const { return std::min(tolerance, first_merit / 100); }

  /// Whether the goal allows more work. Collective.
  [[nodiscard]] bool has_time();

  /// Whether another iteration is both wanted and allowed. Collective.
  [[nodiscard]] bool goes_on(const Iterate& best) {
    const bool will_do =
        best.error < goal.sufficient_error && report.iterations >= tuning::sufficient_iterations;
    return !is_done(best) && !will_do && report.iterations < last_iteration && has_time();
  }
};

/// Σ a_α · b_α over all ranks. Collective.
[[nodiscard]] double global_dot(std::span<const Vec3> a, std::span<const Vec3> b,
                                const Communicator& ranks);

}  // namespace cairn
