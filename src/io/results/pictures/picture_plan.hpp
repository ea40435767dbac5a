#pragma once

#include "model/model.hpp"

namespace cairn {

/// How results.pvd shows the bodies. It follows from all that the model will ever hold, so that it
/// does not change while bodies are poured in.
struct PicturePlan {
  bool has_particles = false;  ///< spheres or ellipsoids, obstacles aside
  bool has_other_bodies = false;

  /// Of the unit_sphere() that stands for each particle, or zero if they are too many for meshes.
  int divisions = 0;
};

[[nodiscard]] PicturePlan plan_pictures(const Model& model);

}  // namespace cairn
