#include "solver/merit.hpp"

#include <array>
#include <cmath>

#include "solver/friction_law.hpp"

namespace cairn {

void Merit::reset(const ContactProblem& problem, PqnForm form) {
  problem_ = &problem;
  const bool adaptive = form == PqnForm::adaptive;
  packs_.assign(pack_count(problem.size()), {});
  const auto blocks = problem.delassus.diagonal();
  std::array<double, 2> sums{};
  auto& [energy, counted] = sums;
  for (int c = 0; c < problem.size(); ++c) {
    const double rho = adaptive ? 3 / trace(blocks[c]) : problem.time_step;
    const Mat3 weight = inverse(rho * blocks[c]);
    Pack& pack = packs_[c / simd_width];
    const int lane = c % simd_width;
    pack.scale[lane] = std::sqrt(rho);
    pack.inverse_scale[lane] = 1 / pack.scale[lane];
    for (int i = 0; i < 3; ++i) {
      pack.diagonal[i][lane] = weight[i][i];
      pack.off_diagonal[i][lane] = 2 * weight[i][(i + 1) % 3];
    }
    const Vec3& free = problem.free_velocity[c];
    if (adaptive && free[2] >= 0) continue;
    energy += rho * dot(free, weight * free);
    ++counted;
  }
  problem.delassus.ranks().sum_each(sums);
  free_energy_ = energy;
  typical_velocity_ = counted > 0 ? std::sqrt(energy / counted) : 0;
}

double Merit::operator()(std::span<const Vec3> impulses, std::span<const Vec3> velocities) const {
  Lanes energy{};
  for (int p = 0; p < std::ssize(packs_); ++p) {
    const Pack& pack = packs_[p];
    const Triple<Lanes> c =
        law_residual(pack.inverse_scale * load_pack(impulses, p),
                     pack.scale * load_pack(velocities, p), load_pack(problem_->friction, p));
    for (int i = 0; i < 3; ++i) {
      energy += c[i] * (pack.diagonal[i] * c[i] + pack.off_diagonal[i] * c[(i + 1) % 3]);
    }
  }
  return problem_->delassus.ranks().sum(sum_of(energy)) / free_energy_;
}

}  // namespace cairn
