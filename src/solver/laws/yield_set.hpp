#pragma once

#include <limits>

#include "core/vec3.hpp"

namespace cairn {

/// A contact's impulse and its couple, or its velocity and its spin, each ordered (T, T, N). The
/// couple is divided by a length, and the spin multiplied by it, so both have one unit.
struct Screw {
  Vec3 linear{};
  Vec3 angular{};

  friend Screw operator-(const Screw& a, const Screw& b) {
    return {a.linear - b.linear, a.angular - b.angular};
  }
  friend Screw operator*(double s, const Screw& a) { return {s * a.linear, s * a.angular}; }
};

/// The impulses that a contact can bear: Tasora and Anitescu's cone, in "A complementarity-based
/// rolling friction model for rigid contacts", with a cap.
///
///   ‖R_T‖ ≤ μ R_N,   ‖τ_T‖ ≤ ρ R_N,   |τ_N| ≤ σ R_N,   0 ≤ R_N ≤ cap
///
/// The first three are its parts, and any Vec3 here that is "of the parts" is in that order.
struct YieldSet {
  Vec3 friction{};  ///< μ, ρ and σ
  double cap = std::numeric_limits<double>::infinity();

  /// μ ‖u_T‖ + ρ ‖ω_T‖ + σ |ω_N|, the work of friction for each unit of R_N.
  [[nodiscard]] double dissipation(const Screw& u) const;

  /// The nearest point of the set.
  [[nodiscard]] Screw project(const Screw& z) const;
};

/// C_ω = r − P_ω(r − F_ω) and its derivative. F is u with `de_saxce_factor` times the dissipation
/// added to u_N: 1 for Coulomb's law, and 0 for the associative flow of the convex model. ω ≥ 0
/// smooths the kinks of F and of the projection P. r, u, ω and the cap must be scaled to one unit.
class YieldLaw {
 public:
  YieldLaw() = default;
  YieldLaw(const YieldSet& set, double de_saxce_factor, const Screw& r, const Screw& u,
           double omega);

  [[nodiscard]] const Screw& residual() const { return residual_; }
  /// dC_ω
  [[nodiscard]] Screw operator()(const Screw& dr, const Screw& du) const;

 private:
  Screw residual_;
  Screw slip_;        ///< ∂F_N / ∂u, less the identity
  Screw directions_;  ///< the unit vector t of each part of z = r − F

  // Of the parts, whose projections are x = shrink · z, at the normal n:
  Vec3 shrink_;
  Vec3 slope_;   ///< ∂‖x‖ / ∂‖z‖, less shrink
  Vec3 growth_;  ///< ∂‖x‖ / ∂n
  Vec3 pull_;    ///< ∂n / ∂‖z‖

  double normal_slope_ = 0;  ///< ∂n / ∂z_N
};

}  // namespace cairn
