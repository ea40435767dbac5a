#pragma once

#include <vector>

#include "distribution/scene.hpp"

namespace cairn {

/// The normal traction at each owned node of a finite-element body, and zero for other bodies.
///
/// A mortar contact's is its force over its area, and a node takes the mean of those that act on
/// it. A point contact adds its force over the node's share of the area that faces it. Collective.
[[nodiscard]] std::vector<double> contact_pressures(const Scene& scene);

}  // namespace cairn
