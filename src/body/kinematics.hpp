#pragma once

namespace cairn {

/// How a body may move.
enum class Kinematics {
  finite_element,
  obstacle,      ///< as signals prescribe
  pseudo_rigid,  ///< with one deformation gradient for the whole body
  rigid,
};

/// Whether bodies of this kind have a stiffness.
[[nodiscard]] constexpr bool is_deformable(Kinematics kinematics) {
  return kinematics == Kinematics::finite_element || kinematics == Kinematics::pseudo_rigid;
}

/// How a finite-element body measures strain.
enum class Formulation {
  corotational,      ///< linearly, in one frame that turns with the body
  total_lagrangian,  ///< by Green's strain, with Saint Venant and Kirchhoff's law
};

/// The matrix A in a deformable body's step.
enum class Scheme {
  linearly_implicit,  ///< A = M + (η h / 2 + h² / 4) K
  fully_explicit,     ///< A = M, which is stable only for short steps
};

/// When the bodies' matrices are factorised. A model that is only looked at needs no factors.
enum class Factorising { at_once, in_first_step };

/// Whether a body answers an impulse as it is, or as if it were rigid.
enum class Response { elastic, rigid };

}  // namespace cairn
