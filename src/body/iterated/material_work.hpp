#pragma once

#include <algorithm>

namespace cairn {

/// How well the linearised forces of some bodies held over a step.
struct StepReview {
  double misfit = 0;  ///< over what is tolerated
  double share = 1;   ///< of the way, beyond which the energy would rise again

  void include(const StepReview& other) {
    misfit = std::max(misfit, other.misfit);
    share = std::min(share, other.share);
  }
};

/// What happened within the materials of some bodies in one step. All are energies.
struct MaterialWork {
  double plastic = 0;
  double heat = 0;  ///< that a change of temperature put into the strain
  double damping = 0;
  double surplus = 0;  ///< see body/surplus.hpp

  MaterialWork& operator+=(const MaterialWork& more) {
    plastic += more.plastic;
    heat += more.heat;
    damping += more.damping;
    surplus += more.surplus;
    return *this;
  }
};

}  // namespace cairn
