#pragma once

#include <vector>

#include "distribution/scene.hpp"

// Work is in the unit of body/cost.hpp.

namespace cairn {

/// One rank's part of a step.
struct Workload {
  double bodies = 0;
  double constraints = 0;
  double ghosts = 0;  ///< of sending and receiving
};

/// For the last step's contacts.
[[nodiscard]] Workload workload_of(const Scene& scene);

/// For each owned body, the work of the last step's contacts that it leads, on any rank.
/// Collective.
[[nodiscard]] std::vector<double> led_work(const Scene& scene);

}  // namespace cairn
