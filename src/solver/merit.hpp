#pragma once

#include <span>
#include <vector>

#include "core/simd.hpp"
#include "solver/contact_problem.hpp"
#include "solver/settings.hpp"

namespace cairn {

/// The measure of how far impulses are from a solution:
///
///   g = Σ C_α · W_αα⁻¹ C_α / Σ' B_α · W_αα⁻¹ B_α,   C_α = (R_α − proj_K(R_α − ρ_α F_α)) / ρ_α
///
/// the kinetic energy of the velocities that break the law, over that of the free motion.
/// ρ_α = 3 / tr W_αα makes g independent of units. Σ' counts only the contacts that close
/// (B_N < 0), so that listing more open contacts cannot loosen the tolerance.
///
/// The report's form, its formula (40), has ρ_α = 1 and counts every contact in Σ'.
class Merit {
 public:
  /// A merit below this is round-off.
  static constexpr double round_off = 1e-26;

  /// Takes the scales from a problem, which must outlive their use. Collective.
  void reset(const ContactProblem& problem, PqnForm form = PqnForm::adaptive);

  /// g for these impulses and their velocities U = W R + B. Collective.
  [[nodiscard]] double operator()(std::span<const Vec3> impulses,
                                  std::span<const Vec3> velocities) const;

  /// Whether Σ' is zero. Then no contact closes, and R = 0 is the solution.
  [[nodiscard]] bool all_open() const { return free_energy_ == 0; }

  /// √ρ_α and its reciprocal, in packs. Both R_α / √ρ_α and √ρ_α U_α are roots of an energy.
  [[nodiscard]] const Lanes& scale(int pack) const { return packs_[pack].scale; }
  [[nodiscard]] const Lanes& inverse_scale(int pack) const { return packs_[pack].inverse_scale; }

  /// The root mean square of the scaled B over the contacts in Σ'.
  [[nodiscard]] double typical_velocity() const { return typical_velocity_; }

 private:
  /// In the padding, all is zero.
  struct Pack {
    Lanes scale{};
    Lanes inverse_scale{};
    Triple<Lanes> diagonal{};      ///< of (ρ W_αα)⁻¹
    Triple<Lanes> off_diagonal{};  ///< twice its entries 01, 12 and 20
  };

  const ContactProblem* problem_ = nullptr;
  std::vector<Pack> packs_;
  double free_energy_ = 0;
  double typical_velocity_ = 0;
};

}  // namespace cairn
