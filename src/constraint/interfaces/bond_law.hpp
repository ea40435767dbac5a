#pragma once

#include "constraint/contact_laws.hpp"
#include "core/vec3.hpp"

namespace cairn {

// The law of one point of a joint, with the pressure σ, the shear stress τ and the damage D:
//
//   σ ≥ −(1 − D) f        ‖τ‖ ≤ (1 − D) c + μ σ        where σ ≥ 0
//                         ‖τ‖ ≤ (1 − D) c (1 − σ / σ_min)   where σ < 0
//
// μ falls to the residual friction as D grows from 0 to 1, in step with the opening and the slip
// beyond the elastic ones. A crack closes along the straight line to the origin. In each solve this
// is a cone with a bond and springs, which fits the law around the pressure that is expected.

struct BondState {
  double damage = 0;    ///< D
  double crack = 0;     ///< the widest opening so far, less the elastic one
  double pressure = 0;  ///< σ, as last found
};

/// The contact law of a point of that area, under the law of its `pair`.
[[nodiscard]] ContactLaw law_of_bond(const ContactLaw& pair, double area, const BondState& state);

/// How far a solution of that law is from the joint's own, over the joint's strength. `stress` is
/// ordered (τ, τ, σ).
[[nodiscard]] double misfit_of_bond(const ContactLaw& pair, const BondState& state,
                                    const Vec3& stress);

/// The state after such a solution, whose motion beyond the springs' is `yield`. A brittle joint
/// takes one below `noise` for the solver's error.
[[nodiscard]] BondState softened(const ContactLaw& pair, BondState state, const Vec3& stress,
                                 const Vec3& yield, double noise);

[[nodiscard]] bool has_strength(const ContactLaw& pair);
/// How far its joints may open and still pull.
[[nodiscard]] double widest_opening(const ContactLaw& pair);
/// A law that has each number which some point of its joints may have, however slight.
[[nodiscard]] ContactLaw features_of_bonds(const ContactLaw& pair);

}  // namespace cairn
