#pragma once

#include "observe/observations.hpp"

namespace cairn {

/// Where energy has come from and gone to. Each part is a sum over the steps of impulses times mean
/// velocities, and none is found from the others; see doc/energy.md.
struct EnergyBalance {
  // Put in:
  double load_work = 0;        ///< by pressures, forces, moving supports and heat
  double obstacle_work = 0;    ///< by moving obstacles, through contacts and joints
  double flow_energy = 0;      ///< what poured bodies brought, less what sinks removed
  double separation_work = 0;  ///< against gravity, in moving overlapping bodies apart

  // Lost:
  double friction_loss = 0;  ///< to sliding, rolling and spinning
  double impact_loss = 0;    ///< along the normals of contacts
  double damping_loss = 0;   ///< in the materials
  double joint_loss = 0;

  double starting_energy = 0;  ///< kinetic, strain and potential, when the sums began

  double plastic_work = 0;  ///< which is lost too

  /// The energy that these do not account for, which shows the error of the time step.
  [[nodiscard]] double error(const Energies& now) const {
    return (now.kinetic + now.strain + now.potential - starting_energy) -
           (load_work + obstacle_work + flow_energy + separation_work) +
           (friction_loss + impact_loss + damping_loss + joint_loss + plastic_work);
  }
};

}  // namespace cairn
