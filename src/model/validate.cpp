#include "model/validate.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "model/validation/contact.hpp"
#include "model/validation/flows.hpp"
#include "model/validation/groups.hpp"
#include "model/validation/joints.hpp"
#include "model/validation/loads.hpp"
#include "model/validation/signal.hpp"
#include "model/validation/solver.hpp"
#include "model/validation/values.hpp"

namespace cairn {
namespace {

constexpr double max_steps = 1e9;

void check_time(const TimeSettings& time) {
  require_positive("Time/Step", time.step);
  require_at_least("Time/End", time.end, 0);
  if (time.end / time.step <= max_steps) return;
  throw InputError("Time/Step",
                   fmt::format("it takes {:.3g} steps to reach Time/End, and the limit is {:g}",
                               time.end / time.step, max_steps),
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
  validate_joints(model);
  validate_flows(model);
  validate_contact(model);
  validate_solver(model.solver);
  validate_method_suits_laws(model);
  require_at_least("Parallel/Imbalance Tolerance", model.parallel.imbalance_tolerance, 1);
}

}  // namespace cairn
