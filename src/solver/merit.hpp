#pragma once

#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "core/simd/simd.hpp"
#include "solver/contact_problem.hpp"
#include "solver/friction_law.hpp"
#include "solver/settings.hpp"

namespace cairn {

/// With fewer, a pass over packs of contacts is not worth sharing among threads.
inline constexpr int min_threaded_packs = 256;

template <class Number>
[[nodiscard]] Friction<Number> in_model(FrictionModel model, Number mu) {
  return {mu, model == FrictionModel::coulomb ? mu : Number{}};
}

/// FCLIB's error, ‖R − proj_K(R − F)‖ / ‖B‖, or its dividend if B is zero. Unlike the merit it
/// depends on the units. Collective.
[[nodiscard]] double fclib_error(const ContactProblem& problem, FrictionModel model,
                                 std::span<const Vec3> impulses, std::span<const Vec3> velocities);

/// The measure of how far impulses are from a solution:
///
///   g = Σ C_α · W_αα⁻¹ C_α / Σ' B_α · W_αα⁻¹ B_α,   C_α = (R_α − proj_K(R_α − ρ_α F_α)) / ρ_α
///
/// the kinetic energy of the velocities that break the law, over that of the free motion.
/// ρ_α = 3 / tr W_αα makes g independent of units. Σ' counts only the contacts that close
/// without an impulse, so that listing more open contacts cannot loosen the tolerance.
///
/// The report's form, its formula (40), has ρ_α = 1 and counts every contact in Σ'.
class Merit {
 public:
  /// A merit below this is round-off.
  static constexpr double round_off = 1e-26;

  /// Takes the scales from a problem, which must outlive their use. Collective.
  void reset(const ContactProblem& problem, PqnForm form = PqnForm::adaptive,
             FrictionModel model = FrictionModel::coulomb);

  /// The measure of the convex model, with this one's scales.
  [[nodiscard]] Merit relaxed() const;
  /// The same laws with another ρ for each row, to linearise them by. It is no measure.
  [[nodiscard]] Merit rescaled(std::span<const double> rhos) const;
  [[nodiscard]] FrictionModel model() const { return model_; }
  /// The share of the dissipation that is added to U_N.
  [[nodiscard]] double de_saxce_factor() const { return in_model(model_, 1.0).de_saxce_factor; }

  [[nodiscard]] Friction<double> friction(int contact) const {
    return in_model(model_, problem_->friction[contact]);
  }
  [[nodiscard]] Friction<SimdDouble> friction_pack(int pack) const {
    return in_model(model_, load_pack(problem_->friction, pack));
  }

  /// The contacts whose law is more than a cone.
  [[nodiscard]] std::span<const ContactYield> yields() const { return yields_; }
  [[nodiscard]] std::span<const int> bilateral_rows() const { return bilateral_rows_; }

  /// g for these impulses and their velocities U = W R + B. Collective.
  [[nodiscard]] double operator()(std::span<const Vec3> impulses,
                                  std::span<const Vec3> velocities) const;

  /// Whether Σ' is zero. Then no contact closes, and R = 0 is the solution.
  [[nodiscard]] bool all_open() const { return free_energy_ == 0; }

  /// √ρ_α and its reciprocal, in packs. Both R_α / √ρ_α and √ρ_α U_α are roots of an energy.
  [[nodiscard]] const SimdDouble& scale(int pack) const { return packs_[pack].scale; }
  [[nodiscard]] const SimdDouble& inverse_scale(int pack) const {
    return packs_[pack].inverse_scale;
  }

  /// ρ_α itself: the impulse that changes the contact's velocity by about 1.
  [[nodiscard]] double rho(int contact) const { return root_rho(contact) * root_rho(contact); }
  [[nodiscard]] double root_rho(int contact) const {
    return packs_[contact / simd_width].scale[contact % simd_width];
  }

  /// The root mean square of the scaled B over the contacts in Σ'.
  [[nodiscard]] double typical_velocity() const { return typical_velocity_; }
  /// The speed at which the contacts break the law where g has this value: the root mean square of
  /// C_α, weighted by ρ_α, over as many as are in Σ'.
  [[nodiscard]] double residual_speed(double merit) const {
    return closing_mass_ > 0 ? std::sqrt(merit * free_energy_ / closing_mass_) : 0;
  }
  /// The count of rows in Σ', on all ranks.
  [[nodiscard]] double closing_rows() const { return closing_rows_; }

 private:
  /// In the padding, all is zero.
  struct Pack {
    SimdDouble scale{};
    SimdDouble inverse_scale{};
    Triple<SimdDouble> diagonal{};  ///< of (ρ W_αα)⁻¹
  };

  /// Σ', the count of its rows and the sum of their ρ, on this rank.
  using FreeMotion = std::array<double, 3>;

  /// The entries 00, 11 and 22 of W_αα, and then 01, 12 and 20. In the padding it is the identity.
  using Blocks = std::array<Triple<SimdDouble>, 2>;

  [[nodiscard]] Blocks blocks_of(int pack) const;
  /// Sets the scales and weights. Returns the terms of Σ', whether they count or not.
  SimdDouble set_pack(int pack, const Blocks& blocks, const SimdDouble& rho);
  [[nodiscard]] FreeMotion set_cones(bool adaptive);
  [[nodiscard]] FreeMotion set_laws(const RowLaws& laws);
  /// c · (ρ W_αα)⁻¹ c
  [[nodiscard]] SimdDouble energy_of(int pack, const Triple<SimdDouble>& c) const;

  const ContactProblem* problem_ = nullptr;
  std::span<const Mat3> blocks_;  ///< during a reset
  FrictionModel model_ = FrictionModel::coulomb;
  std::vector<Pack> packs_;
  /// Twice the entries 01, 12 and 20, or nothing if all are zero, as between spheres.
  std::vector<Triple<SimdDouble>> off_diagonals_;
  double free_energy_ = 0;
  double closing_rows_ = 0;
  double closing_mass_ = 0;
  double typical_velocity_ = 0;

  // Under RowLaws:
  std::vector<ContactYield> yields_;
  std::vector<int> bilateral_rows_;
  std::vector<double> is_cone_;  ///< 1 or 0, for each row
  mutable std::vector<Vec3> residual_;
};

}  // namespace cairn
