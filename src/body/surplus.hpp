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

/// A surplus of up to this share of the energy that vibrates is let stand.
inline constexpr double tolerated_surplus = 1e-3;

/// Returns the least s, from 0 to 1, that sheds the surplus or as much of it as can be shed, and
/// lessens `surplus` by that. A deficit, which the next step often makes up, counts against it, up
/// to the energy that still vibrates.
[[nodiscard]] inline double shed_by_rate(double& surplus, const Vibration& vibration) {
  surplus = std::max(surplus, -vibration.energy);
  const double excess = surplus - tolerated_surplus * vibration.energy;
  const double a = vibration.swing_by_swing;
  const double b = vibration.swing_by_rate;
  if (excess <= 0 || a <= 0 || b <= 0) return 0;
  // The kinetic energy falls by s b − s² a / 2.
  const double share = std::min(1.0, (b - std::sqrt(std::max(0.0, b * b - 2 * a * excess))) / a);
  surplus -= share * (b - share * a / 2);
  return share;
}

/// A fast mode may have all its energy in strain just then. What is left of the surplus is shed by
/// moving the deformation a share s of the way to the step's mean. `strain_energy(s)` is the energy
/// there, which for such a mode falls as (1 − s)². Returns s, and lessens `surplus`.
template <class StrainEnergy>
[[nodiscard]] double shed_by_strain(double& surplus, const Vibration& vibration,
                                    const StrainEnergy& strain_energy) {
  const double excess = surplus - 2 * tolerated_surplus * vibration.energy;
  if (excess <= 0) return 0;
  const double now = strain_energy(0.0);
  const double swinging = now - strain_energy(1.0);
  if (swinging <= 0) return 0;
  const double share = 1 - std::sqrt(std::max(0.0, 1 - excess / swinging));
  surplus -= now - strain_energy(share);
  return share;
}

}  // namespace cairn
