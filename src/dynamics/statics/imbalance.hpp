#pragma once

#include <vector>

#include "distribution/scene.hpp"

namespace cairn {

/// How far the bodies are from equilibrium, by the velocities of a static step of length h. Their
/// inertia then bears the force M u / h that nothing else does.
struct Imbalance {
  /// Of an owned body.
  struct OfBody {
    double share = 0;   ///< that force, over the forces on the body
    double travel = 0;  ///< of its rigid motion
    double turn = 0;
    bool is_held = false;  ///< by a contact, a joint or a support
  };

  /// For the step that was proposed. `force_floor` is the greatest of the earlier ones. Collective.
  Imbalance(const Scene& scene, double force_floor);

  std::vector<OfBody> bodies;

  // The same on every rank:
  double share = 0;     ///< the greatest of the bodies', and that of all their deformations
  double size = 0;      ///< of the force, in the norm of M⁻¹
  double force = 0;     ///< the greatest on a body or in a contact
  double travel = 0;    ///< the most that any point moves
  double approach = 0;  ///< the most that any two do, against each other
  double turn = 0;
  double stored = 0;          ///< the energy in strains and springs, before the step
  double elastic_length = 0;  ///< a typical elastic displacement, or zero if all is rigid
};

}  // namespace cairn
