#pragma once

#include "observe/energy_balance.hpp"

namespace cairn {

/// The worst case of something so far.
struct Extreme {
  double share = 0;   ///< what it is judged by: a ratio of two lengths, or an angle
  double length = 0;  ///< the first of those two
  double time = 0;
  int group = -1;  ///< indices into Model::groups, or −1
  int other_group = -1;

  /// Of two that are equal it keeps the earlier.
  void include(const Extreme& other) {
    if (other.share > share || (other.share == share && other.time < time)) *this = other;
  }
};

/// What the motion so far shows of its own soundness. The shares of lengths are over the thickness
/// of the thinner body, and slight cases are not kept.
struct MotionFindings {
  Extreme overlap{};         ///< the deepest, by the search for contacts or by the audit
  Extreme missed_overlap{};  ///< one that the audit found, and the search did not
  Extreme crossing{};        ///< a step's path that took the inside of a body into another
  Extreme travel{};          ///< how far two bodies that struck each other came in one step
  Extreme turn{};            ///< of a body other than a sphere in one step, in radians
  Extreme opening{};         ///< of a joint
  Extreme strain{};          ///< of a co-rotated body
};

/// The worst that the energy has done so far. All but the times are energies.
struct EnergyFindings {
  bool is_known = false;
  Energies first{};
  double gain = 0;  ///< the most that there was above what had been put in
  double gain_time = 0;
  double negative_loss = 0;  ///< the most by which any of the losses was below zero
  double negative_loss_time = 0;
  double error = 0;     ///< the greatest EnergyBalance::error, in size
  double lifting = 0;   ///< the same of separation_work
  double turnover = 0;  ///< the most that had been put in or released
  double moving = 0;    ///< the most kinetic and strain energy
  double stored = 0;    ///< the same with the size of the potential energy
  /// A gain up to this is only that of moving the bodies by a part of their flush tolerance.
  double negligible = 0;

  /// Takes in the state at the end of a step. The first call sets `first`.
  void include(double time, const Energies& now, const EnergyBalance& balance);
};

struct Findings {
  MotionFindings motion{};
  EnergyFindings energy{};
};

}  // namespace cairn
