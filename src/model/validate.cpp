#include "model/validate.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "model/parameters/describe.hpp"
#include "model/parameters/range_check.hpp"
#include "model/validation/checks.hpp"

namespace cairn {
namespace {

constexpr double max_steps = 1e9;

void check_time(const TimeSettings& time) {
  if (time.end / time.step <= max_steps) return;
  throw InputError("Time/Step",
                   fmt::format("it takes {:.3g} steps to reach Time/End, and the limit is {:g}",
                               time.end / time.step, max_steps),
                   "Take a longer step or an earlier end");
}

}  // namespace

void validate(const Model& model) {
  Model copy = model;  // a visitor may change what it is shown
  RangeCheck check;
  describe(check, copy);

  check_time(model.time);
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
}

}  // namespace cairn
