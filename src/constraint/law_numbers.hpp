#pragma once

/// The numbers of the contact law, each as NUMBER(member, name in a deck, range, meaning). Zero is
/// the default, and turns the effect off. This list makes the members of ContactSettings,
/// ContactPair and ContactLaw, and all that reads, checks or documents them. The ranges are those
/// of model/parameters/range.hpp. A new number goes at the very end.
#define CAIRN_CONTACT_LAW_NUMBERS(NUMBER)                                                          \
  NUMBER(friction, "Friction", not_negative, "Coulomb's coefficient μ.")                           \
  NUMBER(restitution, "Restitution", between(0, 1),                                                \
         "Newton's coefficient e, the speed of parting over that of approach. A block that rocks " \
         "keeps the share e² of the energy that its impact would lose.")                           \
  NUMBER(cohesion, "Cohesion", not_negative,                                                       \
         "The pull, a force, that a bonded contact bears. It adds to the normal force in the law " \
         "of friction. The bond breaks when the contact opens.")                                   \
  CAIRN_FURTHER_LAW_NUMBERS(NUMBER)

/// In ContactSettings these stand together, and the first three among other members.
#define CAIRN_FURTHER_LAW_NUMBERS(NUMBER)                                                          \
  NUMBER(rolling_friction, "Rolling Friction", not_negative,                                       \
         "A length ρ. A contact resists rolling with a couple of up to ρ times its normal force.") \
  NUMBER(spinning_friction, "Spinning Friction", not_negative, "The same, about the normal.")      \
  NUMBER(stiffness, "Stiffness", not_negative,                                                     \
         "The normal force over the overlap. 0 stands for rigid.")                                 \
  NUMBER(shear_stiffness, "Shear Stiffness", not_negative,                                         \
         "The tangential force over the shift before it slips. 0 stands for rigid.")               \
  NUMBER(damping, "Damping", not_negative, "A time. The normal dashpot is this times Stiffness.")  \
  NUMBER(crushing_force, "Crushing Force", not_negative,                                           \
         "The normal force at which a contact yields, and keeps the dent. 0 stands for never.")

/// The numbers of an Interface, for each unit of area, in the same form. Each may be left out.
#define CAIRN_INTERFACE_NUMBERS(NUMBER)                                                               \
  NUMBER(normal_stiffness, "Normal Stiffness", positive,                                              \
         "The normal stress over the opening. Without it the joint is rigid.")                        \
  NUMBER(shear_stiffness, "Shear Stiffness", positive,                                                \
         "The shear stress over the slip. Without it the joint is rigid.")                            \
  NUMBER(tensile_strength, "Tensile Strength", not_negative,                                          \
         "The tension at which it cracks. It is at least a twentieth of Shear Strength.")             \
  NUMBER(shear_strength, "Shear Strength", not_negative,                                              \
         "The cohesion c: it slips at the shear stress c + μ σ, under the pressure σ. By default " \
         "μ times Tensile Strength.")                                                                 \
  NUMBER(compressive_strength, "Compressive Strength", positive,                                      \
         "The pressure at which it crushes. Without it, it never does.")                              \
  NUMBER(mode_i_energy, "Mode I Energy", not_negative,                                                \
         "The work that pulls a unit of area apart. Without it the joint is brittle in tension.")     \
  NUMBER(mode_ii_energy, "Mode II Energy", not_negative,                                              \
         "The work that shears it off, beyond that of the residual friction. Without it the "         \
         "joint is brittle in shear.")                                                                \
  NUMBER(residual_friction, "Residual Friction", not_negative,                                        \
         "μ once it is broken. By default Friction.")
