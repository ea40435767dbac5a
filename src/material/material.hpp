#pragma once

#include <span>

/// The numbers of a material, each as NUMBER(member, default, name in a deck, rule, meaning). This
/// list makes the members of Material, and all that reads, checks or documents them. The rules are
/// those of model/parameters/rule.hpp. A new number goes at the end.
#define CAIRN_MATERIAL_NUMBERS(NUMBER)                                                          \
  NUMBER(density, 0, "Density", required(positive), "Mass per volume.")                         \
  NUMBER(young_modulus, 0, "Young Modulus", optional(positive.or_zero(Range::Zero::anywhere)),  \
         "E. Deformable bodies need it.")                                                       \
  NUMBER(poisson_ratio, 0, "Poisson Ratio",                                                     \
         optional(strictly_between(                                                             \
             -1, 0.5,                                                                           \
             {"gives no finite, positive stiffness", "Give a ratio above -1 and below 0.5"})),  \
         "ν. Deformable bodies need it.")                                                       \
  NUMBER(damping, 0, "Damping", defaulted(not_negative), "η of the damping matrix ηK, a time.") \
  NUMBER(mass_damping, 0, "Mass Damping", defaulted(not_negative),                              \
         "α of the damping matrix αM, a rate. It slows all motion, that of rigid bodies too.")  \
  NUMBER(thermal_expansion, 0, "Thermal Expansion", defaulted(),                                \
         "The strain for each unit of a Temperature load.")                                     \
  NUMBER(yield_stress, 0, "Yield Stress",                                                       \
         required(positive).used_if(yields).where(is_plastic, is_idle),                         \
         "The true stress at which a bar in tension first yields.")                             \
  NUMBER(hardening_modulus, 0, "Hardening Modulus",                                             \
         defaulted(not_negative).where(is_plastic, is_idle),                                    \
         "What that stress gains for each unit of plastic strain.")

namespace cairn {

/// Which MaterialModel gives the stress.
enum class MaterialLaw { elastic, neo_hookean, plastic };

/// An isotropic solid.
struct Material {
#define CAIRN_MEMBER(member, fallback, ...) double member = fallback;
  CAIRN_MATERIAL_NUMBERS(CAIRN_MEMBER)
#undef CAIRN_MEMBER
  MaterialLaw model = MaterialLaw::elastic;

  bool operator==(const Material&) const = default;
};

/// `materials` has an entry for each block of a mesh, or one for all.
inline const Material& material_of(std::span<const Material> materials, int block) {
  return materials[materials.size() == 1 ? 0 : block];
}

}  // namespace cairn
