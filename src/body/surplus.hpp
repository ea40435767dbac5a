#pragma once

#include <algorithm>
#include <cmath>

// A step takes a nonlinear stress to be linear about the half step. The strain energy then changes
// by more or less than the work of that stress, and the sum of those differences over the steps is
// the body's surplus. In resolved motion it stays small. A mode that is too fast for the step
// overshoots at the half step, and there the surplus would feed on itself.
//
// So a body that has a surplus ends its step at the rate u − s δ, where δ = u − ū is the swing of
// its rate of deformation about the step's mean. At s = 0 that is the trapezoidal rule, and at
// s = 1 the backward Euler rule. The swing is of the order of h in resolved motion, and is the
// whole rate of a mode that changes sign at each step, so that is where the energy is taken from.

namespace cairn {

/// Of the rate of deformation u at the end of a step, and of its swing δ.
struct Vibration {
  double energy = 0;          ///< of strain, plus uᵀ M u / 2
  double swing_by_rate = 0;   ///< δᵀ M u
  double swing_by_swing = 0;  ///< δᵀ M δ
};

/// Returns the least s, from 0 to 1, that sheds the surplus or as much of it as can be shed, and
/// lessens `surplus` by that. A deficit is remembered only as far as a surplus is let stand.
[[nodiscard]] inline double shed_surplus(double& surplus, const Vibration& vibration) {
  constexpr double tolerated_share = 1e-3;
  const double tolerated = tolerated_share * vibration.energy;
  surplus = std::max(surplus, -tolerated);
  const double a = vibration.swing_by_swing;
  const double b = vibration.swing_by_rate;
  if (surplus <= tolerated || a <= 0 || b <= 0) return 0;
  // The kinetic energy falls by s b − s² a / 2.
  const double discriminant = std::max(0.0, b * b - 2 * a * (surplus - tolerated));
  const double share = std::min(1.0, (b - std::sqrt(discriminant)) / a);
  surplus -= share * (b - share * a / 2);
  return share;
}

}  // namespace cairn
