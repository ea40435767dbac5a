#include "body/affine/pseudo_rigid_state.hpp"

#include "core/algebra/cholesky_root.hpp"
#include "core/algebra/gauss_jordan.hpp"

namespace cairn {

[[gnu::flatten]] PseudoRigidState::PseudoRigidState(const Prototype& prototype, const Mat3& placing,
                                                    const Pace& pace)
    : inverse_mass(1 / prototype.inertia().mass),
      second_moment_(placing * prototype.inertia().second_moment * transposed(placing)),
      left_cauchy_green_(placing * transposed(placing)) {
  const Elasticity elasticity(prototype.properties().material);
  const double volume = prototype.volume();
  inverse_inertia = inverse(inertia_from(second_moment_));
  inverse_second_moment_ = inverse(second_moment_);
  weighted_stress_ =
      volume * (placing * elasticity.stress(green_strain(placing)) * transposed(placing));
  weighted_lambda_ = volume * elasticity.lambda;
  weighted_shear_ = volume * elasticity.shear_modulus;

  // Near buckling, a compressive stress makes K indefinite. The step is consistent without it.
  const double weight = prototype.properties().stiffness_weight(pace);
  for (const bool with_stress : {true, false}) {
    if (invert(weight, with_stress)) return;
  }
}

/// With Q = J⁻¹, N = Q b and the weight w, the loads for the gradient S Q are those of
///
///   S (Q + w Q V τ Q) + w V (λ tr(S N) N + μ N S N + μ b S N Q)
bool PseudoRigidState::invert(double stiffness_weight, bool with_stress) {
  const Mat3& q = inverse_second_moment_;
  const Mat3& b = left_cauchy_green_;
  const Mat3 n = q * b;
  const Mat3 right = with_stress ? q + stiffness_weight * congruence(q, weighted_stress_) : q;
  const Mat3 sheared = stiffness_weight * weighted_shear_ * n;
  const Mat3 pushed = sheared * q;
  const Six traces = loads_of(n);
  std::array<Six, 6> matrix{};
#pragma GCC unroll 9
  for (int entry = 0; entry < 9; ++entry) {
#pragma GCC unroll 9
    for (int load = 0; load < 9; ++load) {
      const auto [i, j, k, l] = std::array{entry / 3, entry % 3, load / 3, load % 3};
      if (place[i][j] < place[k][l]) continue;
      double& sum = matrix[place[i][j]][place[k][l]];
      sum += n[k][i] * sheared[j][l] + b[k][i] * pushed[j][l];
      if (k == i) sum += right[j][l];
    }
  }
  for (int i = 0; i < 6; ++i) {
    for (int j = 0; j <= i; ++j) {
      matrix[j][i] = matrix[i][j] += stiffness_weight * weighted_lambda_ * traces[i] * traces[j];
    }
  }
  inverse_ = matrix;
  return invert_definite(inverse_);
}

bool PseudoRigidState::invert(const std::function<Mat3(const Mat3& gradient)>& added) {
  for (int j = 0; j < 6; ++j) {
    Six unit{};
    unit[j] = 1;
    const Mat3 gradient = symmetric_matrix(unit) * inverse_second_moment_;
    inverse_[j] = loads_of((mass_times(gradient) + added(gradient)) * inverse_second_moment_);
  }
  return invert_definite(inverse_);
}

[[gnu::flatten]] std::array<std::array<double, 6>, 9> PseudoRigidState::stretching_root() const {
  const auto lower = cholesky_root<6>(inverse_);
  std::array<Six, 9> rows{};
  for (int entry = 0; entry < 9; ++entry) {
    for (int j = 0; j < 3; ++j) {
      const double weight = inverse_second_moment_[entry % 3][j];
      for (int i = 0; i < 6; ++i) rows[entry][i] += weight * lower[place[entry / 3][j]][i];
    }
  }
  return rows;
}

}  // namespace cairn
