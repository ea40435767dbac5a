#include "solver/merit.hpp"

#include <array>
#include <cmath>

#include "core/chunks.hpp"
#include "solver/laws/row_laws.hpp"

namespace cairn {

double fclib_error(const ContactProblem& problem, FrictionModel model,
                   std::span<const Vec3> impulses, std::span<const Vec3> velocities) {
  SimdDouble residual{};
  SimdDouble free{};
  for (int p = 0; p < pack_count(problem.size()); ++p) {
    const Triple<SimdDouble> c = law_residual(load_pack(impulses, p), load_pack(velocities, p),
                                              in_model(model, load_pack(problem.friction, p)));
    const Triple<SimdDouble> b = load_pack(problem.free_velocity, p);
    residual += dot(c, c);
    free += dot(b, b);
  }
  std::array sums{sum_of(residual), sum_of(free)};
  problem.delassus.ranks().sum_each(sums);
  return std::sqrt(sums[1] > 0 ? sums[0] / sums[1] : sums[0]);
}

[[gnu::always_inline]] inline SimdDouble Merit::energy_of(int pack,
                                                          const Triple<SimdDouble>& c) const {
  const Triple<SimdDouble> off_diagonal =
      off_diagonals_.empty() ? Triple<SimdDouble>{} : off_diagonals_[pack];
  SimdDouble energy{};
  for (int i = 0; i < 3; ++i) {
    energy += c[i] * (packs_[pack].diagonal[i] * c[i] + off_diagonal[i] * c[(i + 1) % 3]);
  }
  return energy;
}

[[gnu::always_inline]] inline Merit::Blocks Merit::blocks_of(int pack) const {
  Blocks blocks;
  for (int lane = 0; lane < simd_width; ++lane) {
    static constexpr Mat3 padding = Mat3::identity();
    const int row = pack * simd_width + lane;
    const Mat3& block = row < problem_->size() ? blocks_[row] : padding;
    for (int i = 0; i < 3; ++i) {
      blocks[0][i][lane] = block[i][i];
      blocks[1][i][lane] = block[i][(i + 1) % 3];
    }
  }
  return blocks;
}

SimdDouble Merit::set_pack(int pack, const Blocks& blocks, const SimdDouble& rho) {
  const SimdDouble zero{};
  const SimdDouble padded = rho > 0 ? rho : zero + 1;
  const Triple<SimdDouble> on = padded * blocks[0];
  const Triple<SimdDouble> off = padded * blocks[1];
  Triple<SimdDouble> on_cofactors;
  Triple<SimdDouble> off_cofactors;
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    const int k = (i + 2) % 3;
    on_cofactors[i] = on[j] * on[k] - off[j] * off[j];
    off_cofactors[i] = off[j] * off[k] - off[i] * on[k];
  }
  const SimdDouble determinant =
      on[0] * on_cofactors[0] + off[0] * off_cofactors[0] + off[2] * off_cofactors[2];
  const SimdDouble weight = rho > 0 ? 1 / determinant : zero;
  const SimdDouble scale = root(rho);
  packs_[pack] = {scale, rho > 0 ? 1 / scale : zero, weight * on_cofactors};
  if (!off_diagonals_.empty()) off_diagonals_[pack] = 2 * weight * off_cofactors;

  const SimdDouble energy = energy_of(pack, scale * load_pack(problem_->free_velocity, pack));
  // A strong bond is no motion, and must not loosen the tolerance beyond its own round-off.
  const auto& unshifted = problem_->unshifted_velocity;
  if (unshifted.empty()) return energy;
  return energy_of(pack, scale * load_pack(unshifted, pack)) + 1e-12 * energy;
}

Merit::FreeMotion Merit::set_cones(bool adaptive) {
  return sum_chunks(std::ssize(packs_), min_threaded_packs, [&](int begin, int end) {
    const SimdDouble zero{};
    SimdDouble energy{};
    SimdDouble rows{};
    SimdDouble mass{};
    for (int p = begin; p < end; ++p) {
      const Blocks blocks = blocks_of(p);
      const Triple<SimdDouble>& on = blocks[0];
      SimdDouble rho = adaptive ? 3 / (on[0] + on[1] + on[2]) : zero + problem_->time_step;
      for (int lane = problem_->size() - p * simd_width; lane < simd_width; ++lane) rho[lane] = 0;
      const Triple<SimdDouble> free = load_pack(problem_->free_velocity, p);
      const auto [mu, de_saxce_factor] = friction_pack(p);
      const auto is_open = free[2] >= (mu > de_saxce_factor ? mu * tangential_norm(free) : zero);
      const auto counts = adaptive ? !is_open : rho > 0;
      const SimdDouble terms = set_pack(p, blocks, rho);
      energy += counts ? terms : zero;
      rows += counts ? zero + 1 : zero;
      mass += counts ? rho : zero;
    }
    return FreeMotion{sum_of(energy), sum_of(rows), sum_of(mass)};
  });
}

Merit::FreeMotion Merit::set_laws(const RowLaws& laws) {
  std::vector<double> rhos(problem_->size());
  std::vector<double> counts(problem_->size());
  is_cone_.assign(problem_->size(), 0);
  FreeMotion motion{};
  for (const ContactYield& contact : laws.contacts) {
    const Screw free = contact.read(problem_->free_velocity);
    const bool closes =
        free.linear[2] < (model_ == FrictionModel::convex ? contact.set.dissipation(free) : 0);
    is_cone_[contact.row] = contact.is_cone() ? 1 : 0;
    if (!contact.is_cone()) yields_.push_back(contact);
    // With one ρ for both rows, the projection in the scaled variables is the plain one.
    for (const int row : {contact.row, contact.couple}) {
      if (row < 0) continue;
      rhos[row] = 3 / trace(blocks_[contact.row]);
      counts[row] = closes ? 1 : 0;
    }
  }
  for (int row = laws.first_bilateral; row < problem_->size(); ++row) {
    rhos[row] = 3 / trace(blocks_[row]);
    counts[row] = 1;
    bilateral_rows_.push_back(row);
    motion[0] += rhos[row] * laws.min_speed * laws.min_speed;
  }
  for (int p = 0; p < std::ssize(packs_); ++p) {
    const SimdDouble terms = set_pack(p, blocks_of(p), load_pack(rhos, p));
    motion[0] += sum_of(load_pack(counts, p) > 0 ? terms : SimdDouble{});
    motion[1] += sum_of(load_pack(counts, p));
    motion[2] += sum_of(load_pack(counts, p) * load_pack(rhos, p));
  }
  residual_.resize(problem_->size());
  return motion;
}

void Merit::reset(const ContactProblem& problem, PqnForm form, FrictionModel model) {
  problem_ = &problem;
  model_ = model;
  blocks_ = problem.delassus.diagonal();
  packs_.resize(pack_count(problem.size()));
  const bool has_off_diagonals =
      any_index(problem.size(), min_threaded_packs * simd_width, [&](int c) {
        return blocks_[c][0][1] != 0 || blocks_[c][1][2] != 0 || blocks_[c][2][0] != 0;
      });
  off_diagonals_.resize(has_off_diagonals ? packs_.size() : 0);
  yields_.clear();
  bilateral_rows_.clear();
  FreeMotion sums =
      problem.laws != nullptr ? set_laws(*problem.laws) : set_cones(form == PqnForm::adaptive);
  problem.delassus.ranks().sum_each(sums);
  free_energy_ = sums[0];
  closing_rows_ = sums[1];
  closing_mass_ = sums[2];
  typical_velocity_ = sums[1] > 0 ? std::sqrt(sums[0] / sums[1]) : 0;
}

Merit Merit::rescaled(std::span<const double> rhos) const {
  Merit other = *this;
  for (std::size_t row = 0; row < rhos.size(); ++row) {
    Pack& pack = other.packs_[row / simd_width];
    pack.scale[row % simd_width] = std::sqrt(rhos[row]);
    pack.inverse_scale[row % simd_width] = 1 / std::sqrt(rhos[row]);
  }
  return other;
}

Merit Merit::relaxed() const {
  Merit convex = *this;
  convex.model_ = FrictionModel::convex;
  return convex;
}

double Merit::operator()(std::span<const Vec3> impulses, std::span<const Vec3> velocities) const {
  const bool has_laws = problem_->laws != nullptr;
  if (has_laws) row_residuals(*this, impulses, velocities, 0, residual_);
  const auto [sum] = sum_chunks(std::ssize(packs_), min_threaded_packs, [&](int begin, int end) {
    SimdDouble energy{};
    for (int p = begin; p < end; ++p) {
      const Pack& pack = packs_[p];
      Triple<SimdDouble> c = law_residual(pack.inverse_scale * load_pack(impulses, p),
                                          pack.scale * load_pack(velocities, p), friction_pack(p));
      if (has_laws) {
        const Triple<SimdDouble> other = load_pack(residual_, p);
        for (int i = 0; i < 3; ++i) c[i] = load_pack(is_cone_, p) > 0 ? c[i] : other[i];
      }
      energy += energy_of(p, c);
    }
    return std::array{sum_of(energy)};
  });
  return problem_->delassus.ranks().sum(sum) / free_energy_;
}

}  // namespace cairn
