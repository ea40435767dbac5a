#include "body/affine/pseudo_rigid_state.hpp"

#include <gtest/gtest.h>

#include "support/vectors.hpp"

namespace cairn::this_file {
namespace {

const BodyProperties rubber{Kinematics::pseudo_rigid, {1000, 1e6, 0.3, 1e-3}};
constexpr double short_step = 2e-3;

Mat3 random_matrix(Random& random) { return {random.vector(), random.vector(), random.vector()}; }

TEST(PseudoRigidState, StiffnessIsTheDerivativeOfTheForce) {
  const Prototype prototype(Radii{{0.1, 0.2, 0.3}}, rubber, short_step);
  Random random(1);
  for (int trial = 0; trial < 20; ++trial) {
    const Mat3 placing = random.rotation() * (Mat3::identity() + 0.2 * random_matrix(random));
    const Mat3 gradient = random_matrix(random);
    // The force on F itself is the dipole times F⁻ᵀ.
    const auto force = [&](double step) {
      const Mat3 moved = placing + step * (gradient * placing);
      return PseudoRigidState(prototype, moved, short_step).elastic_force() *
             transposed(inverse(moved));
    };
    const Mat3 difference = 1 / 2e-6 * (force(-1e-6) - force(1e-6)) * transposed(placing);
    const Mat3 product = PseudoRigidState(prototype, placing, short_step).stiffness_times(gradient);
    EXPECT_LT(frobenius_norm(product - difference), 1e-8 * frobenius_norm(product)) << trial;
  }
}

TEST(PseudoRigidState, ComplianceInvertsTheStepMatrix) {
  const Prototype prototype(Radii{{0.1, 0.2, 0.3}}, rubber, short_step);
  Random random(2);
  const PseudoRigidState state(prototype, random.rotation(), short_step);
  const Mat3 gradient = random_matrix(random);
  const double weight = 1e-3 * short_step / 2 + short_step * short_step / 4;
  const Mat3 dipole = state.mass_times(gradient) + weight * state.stiffness_times(gradient);
  EXPECT_LT(frobenius_norm(state.gradient(Response::elastic, dipole) - gradient), 1e-12);
}

TEST(PseudoRigidState, ComplianceStaysPositiveUnderAnyCompression) {
  const Prototype prototype(Radii{{0.001, 0.002, 0.003}}, rubber, short_step);
  const PseudoRigidState state(prototype, Mat3::diagonal({0.4, 0.5, 1}), short_step);
  Random random(3);
  for (int trial = 0; trial < 100; ++trial) {
    const Mat3 dipole = random_matrix(random);
    EXPECT_GT(contraction(dipole, state.stretching(dipole)), 0);
  }
}

}  // namespace
}  // namespace cairn::this_file
