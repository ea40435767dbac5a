#include "solver/merit.hpp"

#include <array>
#include <cmath>

#include "solver/friction_law.hpp"

namespace cairn {

void Merit::reset(const ContactProblem& problem) {
  problem_ = &problem;
  scales_.resize(problem.size());
  inverse_blocks_.resize(problem.size());
  const auto blocks = problem.delassus.diagonal();
  std::array<double, 2> sums{};
  auto& [energy, closing] = sums;
  for (int c = 0; c < problem.size(); ++c) {
    const double rho = 3 / trace(blocks[c]);
    scales_[c] = std::sqrt(rho);
    inverse_blocks_[c] = inverse(rho * blocks[c]);
    const Vec3& free = problem.free_velocity[c];
    if (free[2] >= 0) continue;
    energy += rho * dot(free, inverse_blocks_[c] * free);
    ++closing;
  }
  problem.delassus.ranks().sum_each(sums);
  free_energy_ = energy;
  typical_velocity_ = closing > 0 ? std::sqrt(energy / closing) : 0;
}

double Merit::operator()(std::span<const Vec3> impulses, std::span<const Vec3> velocities) const {
  double energy = 0;
  for (int c = 0; c < problem_->size(); ++c) {
    const Vec3 residual =
        law_residual(impulses[c] / scales_[c], scales_[c] * velocities[c], problem_->friction[c]);
    energy += dot(residual, inverse_blocks_[c] * residual);
  }
  return problem_->delassus.ranks().sum(energy) / free_energy_;
}

}  // namespace cairn
