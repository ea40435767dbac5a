#pragma once

#include "solver/settings.hpp"

namespace cairn {

/// What the solver, or the size of the model, asks of a step's contacts.
struct ContactOptions {
  FrictionModel model = FrictionModel::coulomb;
  /// Whether overlap is what carries the loads, and so must not be removed.
  bool is_penalty = false;
  /// Whether the problem keeps all that the search found, and not just what its impulses could
  /// close.
  bool keeps_distant = false;
  /// Whether a resting fit may be given a slight friction.
  bool has_stiction = true;
  /// Whether the last three steps give a second guess at the impulses.
  bool has_forecast = true;

  [[nodiscard]] static ContactOptions of(const SolverSettings& solver) {
    return {.model = solver.model,
            .is_penalty = solver.method == SolverMethod::penalty,
            .keeps_distant = solver.is_koziara_2017(),  // its merit depends on the open contacts
            .has_stiction = !is_frictionless(solver.method)};
  }
};

}  // namespace cairn
