#pragma once

#include <array>
#include <functional>

#include "body/affine/affine_field.hpp"
#include "body/prototype.hpp"
#include "material/elasticity.hpp"

namespace cairn {

/// Green's strain (Fᵀ F − I) / 2.
constexpr Mat3 green_strain(const Mat3& placing) {
  return 0.5 * (transposed(placing) * placing - Mat3::identity());
}

/// A pseudo-rigid body of Saint Venant–Kirchhoff material at one deformation gradient F: its force,
/// M, K and A⁻¹. They are written in space, for velocity gradients L = Ḟ F⁻¹ and dipoles G, whose
/// power is G : L.
class PseudoRigidState {
 public:
  PseudoRigidState() = default;
  PseudoRigidState(const Prototype& prototype, const Mat3& placing, const Pace& pace);

  /// Makes A⁻¹ that of another material, where `added` gives (A − M) L. False if A is not positive
  /// definite.
  [[nodiscard]] bool invert(const std::function<Mat3(const Mat3& gradient)>& added);

  /// −V τ, with the first volume V and Kirchhoff's stress τ = F S Fᵀ.
  [[nodiscard]] Mat3 elastic_force() const { return -1 * weighted_stress_; }
  /// M L = L J, with J = ∫ ρ r rᵀ.
  [[nodiscard]] Mat3 mass_times(const Mat3& gradient) const { return gradient * second_moment_; }
  /// K L = V (λ (b : d) b + 2 μ b d b + L τ), with b = F Fᵀ and d = sym L.
  [[nodiscard]] Mat3 stiffness_times(const Mat3& gradient) const {
    return material_stiffness_times(gradient) + gradient * weighted_stress_;
  }

  /// The part of A⁻¹ G that has no angular momentum. Such a gradient is S J⁻¹ with a symmetric S.
  /// K is kept out of the rest, so that neither stress nor damping acts on a spin.
  [[nodiscard]] Mat3 stretching(const Mat3& dipole) const {
    const Six loads = loads_of(dipole * inverse_second_moment_);
    Six amounts{};
    for (int j = 0; j < 6; ++j) {
      for (int i = 0; i < 6; ++i) amounts[i] += inverse_[j][i] * loads[j];
    }
    return symmetric_matrix(amounts) * inverse_second_moment_;
  }

  /// A⁻¹ G
  [[nodiscard]] Mat3 gradient(Response response, const Mat3& dipole) const {
    const Mat3 turning = cross_matrix(inverse_inertia * moment_of(dipole));
    return response == Response::rigid ? turning : turning + stretching(dipole);
  }

  /// The velocity that stretching gives the point at `arm`, for an impulse there.
  [[nodiscard]] Mat3 stretching_at(const Vec3& arm) const {
    const Vec3 q = inverse_second_moment_ * arm;
    Mat3 block;
    for (int a = 0; a < 3; ++a) {
      Six amounts{};  // for a unit impulse along axis a
      for (int j = 0; j < 3; ++j) {
        for (int i = 0; i < 6; ++i) amounts[i] += q[j] * inverse_[place[a][j]][i];
      }
      block[a] = symmetric_matrix(amounts) * q;
    }
    return block;
  }

  /// A C whose C Cᵀ is stretching(), with a row for each entry of a dipole.
  [[nodiscard]] std::array<std::array<double, 6>, 9> stretching_root() const;

  static constexpr bool stretches = true;
  double inverse_mass = 0;
  Mat3 inverse_inertia{};

 private:
  /// The entries xx, yy, zz, xy, yz and xz of S, or the loads that do work on them.
  using Six = std::array<double, 6>;

  /// Where S_ij is among those.
  static constexpr std::array<std::array<int, 3>, 3> place{{{0, 3, 5}, {3, 1, 4}, {5, 4, 2}}};

  static constexpr Mat3 symmetric_matrix(const Six& s) {
    return {{s[0], s[3], s[5]}, {s[3], s[1], s[4]}, {s[5], s[4], s[2]}};
  }
  static constexpr Six loads_of(const Mat3& m) {
    return {m[0][0], m[1][1], m[2][2], m[0][1] + m[1][0], m[1][2] + m[2][1], m[0][2] + m[2][0]};
  }

  [[nodiscard]] Mat3 material_stiffness_times(const Mat3& gradient) const {
    const Mat3 pushed = left_cauchy_green_ * symmetric_part(gradient);
    return (Mat3::diagonal(weighted_lambda_ * trace(pushed)) + 2 * weighted_shear_ * pushed) *
           left_cauchy_green_;
  }

  /// Inverts A on the stretching. False if it is not positive definite.
  bool invert(double stiffness_weight, bool with_stress);

  Mat3 inverse_second_moment_;
  std::array<Six, 6> inverse_{};
  Mat3 second_moment_;
  Mat3 left_cauchy_green_;
  // Each times V:
  Mat3 weighted_stress_;
  double weighted_lambda_ = 0;
  double weighted_shear_ = 0;
};

}  // namespace cairn
