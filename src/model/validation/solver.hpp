#pragma once

#include "model/model.hpp"

namespace cairn {

// Each throws an InputError whose place is a parameter's path.

void validate_solver(const SolverSettings& solver);

/// Refuses a contact law that the model's method cannot solve.
void validate_method_suits_laws(const Model& model);

}  // namespace cairn
