#pragma once

#include <span>

#include "core/vec3.hpp"

namespace cairn {

/// Where SOR starts, and its rule: R ← R + λ (proj_K(R − step · F) − R).
struct RelaxationStart {
  std::span<const Vec3> impulses;
  std::span<const Vec3> velocities;
  std::span<const double> friction;
  std::span<const double> steps;
  double de_saxce_factor = 1;  ///< of μ ‖U_T‖ in F: 1 for Coulomb's law, and 0 for the convex model
  double lambda = 1;
};

/// SOR's sweeps, by a W that knows a quicker way than one contact after another.
class Relaxer {
 public:
  virtual ~Relaxer() = default;

  /// Visits each contact once, and then tells the ranks of each other's changes. Collective.
  virtual void sweep(bool backwards) = 0;
  virtual void read_impulses(std::span<Vec3> impulses) const = 0;
};

}  // namespace cairn
