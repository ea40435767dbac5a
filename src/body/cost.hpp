#pragma once

#include <cstddef>

#include "body/prototype.hpp"

// Work is counted, and never timed, so that a run repeats. Its unit is one rigid sphere's share of
// a step that has 40 products with W.

namespace cairn {

/// A body's share of a step. `nodes` are those of its mesh, or its vertices.
[[nodiscard]] double step_cost(const BodyProperties& properties, std::size_t nodes);

[[nodiscard]] inline double step_cost(const Prototype& prototype) {
  if (prototype.is_skin()) return prototype.node_count() / 2.0;  // all ranks share the rest
  return step_cost(prototype.properties(), prototype.collision_shape().mesh().nodes.size());
}

/// What a rank may have to spend on such a body's matrices before it can step it.
[[nodiscard]] double arrival_cost(const Prototype& prototype);

}  // namespace cairn
