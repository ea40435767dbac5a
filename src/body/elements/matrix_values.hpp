#pragma once

#include <span>

#include "body/elements/body_pattern.hpp"
#include "body/elements/step_weights.hpp"
#include "material/material.hpp"

namespace cairn {

// `values` are the entries of a matrix in the order of `pattern`.

/// Adds factor · M. The mass is consistent, so even one element has the exact moments of inertia.
void add_mass(const Mesh& mesh, std::span<const Material> materials, double factor,
              const BodyPattern& pattern, std::span<double> values);

/// Adds weights.damping · C + weights.stiffness · K at small strain. The blocks must be full.
void add_stiffness(const Mesh& mesh, std::span<const Material> materials, StepWeights weights,
                   const BodyPattern& pattern, std::span<double> values);

}  // namespace cairn
