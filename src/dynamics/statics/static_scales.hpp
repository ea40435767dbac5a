#pragma once

#include "distribution/scene.hpp"

namespace cairn {

/// The sizes of a model by which its static steps are chosen. They are the same on every rank.
struct StaticScales {
  /// Collective.
  explicit StaticScales(const Scene& scene);

  double extent = 0;     ///< of all the bodies
  double thickness = 0;  ///< of the thinnest
  double feature = 0;    ///< the least CollisionShape::feature_size()
  double flush = 0;      ///< the least flush tolerance
  /// A first length for the steps. It is long beside the periods of vibration, so that inertia
  /// bears little, but no longer, as the solver must tell elastic motion from the free motion in a
  /// step.
  double step = 0;
  bool is_rigid = true;  ///< whether all bodies and their joints between faces are
};

}  // namespace cairn
