#include "dynamics/validate.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/error.hpp"
#include "dynamics/validate_contact.hpp"
#include "dynamics/validate_groups.hpp"
#include "dynamics/validate_loads.hpp"
#include "dynamics/validate_signal.hpp"
#include "dynamics/validate_values.hpp"

namespace cairn {
namespace {

constexpr double most_steps = 1e9;
constexpr int most_linear_iterations = 1000;  // GMRES keeps a vector for each

void check_time(const TimeSettings& time) {
  require_positive("Time/Step", time.step);
  require_at_least("Time/End", time.end, 0);
  if (time.end / time.step <= most_steps) return;
  throw InputError("Time/Step",
                   fmt::format("it takes {:.3g} steps to reach Time/End, and the limit is {:g}",
                               time.end / time.step, most_steps),
                   "Take a longer step or an earlier end");
}

void check_material(const std::string& path, const Material& material) {
  require_positive(path + "/Density", material.density);
  // Zero stands for none, which only rigid bodies can do with.
  if (material.young_modulus != 0)
    require_positive(path + "/Young Modulus", material.young_modulus);
  require_finite(path + "/Poisson Ratio", material.poisson_ratio);
  if (material.poisson_ratio <= -1 || material.poisson_ratio >= 0.5) {
    throw InputError(path + "/Poisson Ratio",
                     fmt::format("{} gives no finite, positive stiffness", material.poisson_ratio),
                     "Give a ratio above -1 and below 0.5");
  }
  require_at_least(path + "/Damping", material.damping, 0);
}

void check_pqn(const PqnSettings& pqn) {
  require_at_least("Solver/PQN/Delta", pqn.delta, 0);
  const std::string tolerance = "Solver/PQN/Linear Tolerance";
  require_at_least(tolerance, pqn.linear_tolerance, 0);
  if (pqn.linear_tolerance >= 1) {
    throw InputError(tolerance, fmt::format("{} asks for no progress", pqn.linear_tolerance),
                     "Give a number below 1");
  }
  require_between("Solver/PQN/Linear Iterations", pqn.linear_iterations, 1, most_linear_iterations);
  require_at_least("Solver/PQN/Linear Products", pqn.linear_products, 1);
}

void check_solver(const SolverSettings& solver) {
  // Any positive tolerance will do: one that cannot be met asks for a fixed count of iterations.
  if (!std::isfinite(solver.tolerance) || solver.tolerance <= 0) {
    require_positive("Solver/Tolerance", solver.tolerance);
  }
  require_at_least("Solver/Maximum Iterations", solver.maximum_iterations, 1);
  check_pqn(solver.pqn);
}

}  // namespace

void validate(const Model& model) {
  require_finite("Gravity", model.gravity);
  check_time(model.time);
  for (const auto& [name, material] : model.materials) {
    check_material("Materials/" + name, material);
  }
  for (const auto& [name, signal] : model.signals) {
    validate_signal("Signals/" + name, signal, model.time.step);
  }
  validate_groups(model);
  validate_loads(model);
  validate_contact(model);
  check_solver(model.solver);
  require_at_least("Parallel/Imbalance Tolerance", model.parallel.imbalance_tolerance, 1);
}

}  // namespace cairn
