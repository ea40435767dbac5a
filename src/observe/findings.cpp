#include "observe/findings.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cairn {

void EnergyFindings::include(double time, const Energies& now, const EnergyBalance& balance) {
  if (!std::exchange(is_known, true)) first = now;
  const auto works = {balance.load_work, balance.obstacle_work, balance.flow_energy,
                      balance.separation_work};
  const auto losses = {balance.friction_loss, balance.impact_loss, balance.damping_loss,
                       balance.joint_loss, balance.plastic_work};
  // Each store, work and loss has either given energy or taken it. The sums differ by the error.
  double given = 0;
  double taken = 0;
  const auto count = [&](double energy) { (energy > 0 ? given : taken) += std::abs(energy); };
  count(first.kinetic - now.kinetic);
  count(first.strain - now.strain);
  count(first.potential - now.potential);
  double excess = now.kinetic + now.strain + now.potential - balance.starting_energy;
  for (const double work : works) {
    count(work);
    excess -= work;
  }
  for (const double loss : losses) count(-loss);

  if (excess > gain) {
    gain = excess;
    gain_time = time;
  }
  if (-std::min(losses) > negative_loss) {
    negative_loss = -std::min(losses);
    negative_loss_time = time;
  }
  error = std::max(error, std::abs(balance.error(now)));
  lifting = std::max(lifting, std::abs(balance.separation_work));
  turnover = std::max({turnover, given, taken});
  moving = std::max(moving, now.kinetic + now.strain);
  stored = std::max(stored, now.kinetic + now.strain + std::abs(now.potential));
}

}  // namespace cairn
