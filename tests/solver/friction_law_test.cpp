#include "solver/friction_law.hpp"

#include <gtest/gtest.h>

#include "support/vectors.hpp"

namespace cairn::this_file {
namespace {

constexpr std::array frictions{0.0, 0.1, 1.0, 3.0};

TEST(FrictionLaw, ProjectionSplitsAVectorBetweenTheConeAndItsPolar) {
  // Moreau: p is the projection of z exactly if p ∈ K, z − p ∈ K° and the two are orthogonal.
  Random random(1);
  for (const double mu : frictions) {
    for (int trial = 0; trial < 300; ++trial) {
      const Vec3 z = trial % 10 == 0 ? Vec3{0, 0, random.between(-1, 1)} : random.vector();
      const Vec3 p = project_on_cone(z, mu);
      EXPECT_GE(p[2], 0);
      EXPECT_LE(tangential_norm(p), mu * p[2] + 1e-15);
      EXPECT_LE(mu * tangential_norm(z - p), -(z - p)[2] + 1e-15);
      EXPECT_NEAR(dot(p, z - p), 0, 1e-15);
    }
  }
}

TEST(FrictionLaw, ResidualVanishesOnlyWhereCoulombsLawHolds) {
  const auto error = [](const Vec3& r, const Vec3& u) {
    return norm(law_residual(r, u, {0.5, 0.5}));
  };
  EXPECT_LT(error({}, {1, 2, 3}), 1e-15);               // open
  EXPECT_LT(error({0.2, 0.1, 1}, {}), 1e-15);           // stick
  EXPECT_LT(error({-0.3, -0.4, 1}, {3, 4, 0}), 1e-15);  // slip
  EXPECT_GT(error({}, {0, 0, -1}), 0.1);                // sinking
  EXPECT_GT(error({-0.15, -0.2, 1}, {3, 4, 0}), 0.1);   // slip below the limit
  EXPECT_GT(error({-0.3, -0.4, 1}, {3, 4, 2.5}), 0.1);  // the convex model's de_saxce_factor
}

TEST(FrictionLaw, InTheConvexModelASlidingContactPartsAtMuTimesItsSpeed) {
  const auto error = [](const Vec3& u) {
    return norm(law_residual({-0.3, -0.4, 1}, u, {0.5, 0.0}));
  };
  EXPECT_LT(error({3, 4, 2.5}), 1e-15);
  EXPECT_GT(error({3, 4, 0}), 0.1);
}

TEST(FrictionLaw, AHugeImpulseDoesNotHideASinkingContact) {
  EXPECT_EQ(law_residual<double>({0, 0, 1e20}, {0, 0, -1}, {0.5, 0.5}), (Vec3{0, 0, -1}));
}

TEST(FrictionLaw, SmoothedResidualIsWithinAFewOmegaOfTheExactOne) {
  Random random(2);
  for (const double mu : frictions) {
    for (int trial = 0; trial < 300; ++trial) {
      const Vec3 r = random.vector();
      const Vec3 u = random.vector();
      const Friction<double> law{mu, trial % 2 * mu};
      EXPECT_TRUE(is_near(linearise_law(r, u, law, 1e-6).residual, law_residual(r, u, law), 2e-5));
    }
  }
}

TEST(FrictionLaw, JacobianMatchesFiniteDifferences) {
  Random random(3);
  for (const double mu : frictions) {
    for (int trial = 0; trial < 400; ++trial) {
      Vec3 r = random.vector();
      Vec3 u = random.vector();
      if (trial % 4 == 1) u = {};                  // at the kink of ‖u_T‖
      if (trial % 4 == 2) u = {r[0], r[1], u[2]};  // on the cone's axis
      if (trial % 4 == 3) std::tie(r, u) = std::pair(Vec3{mu, 0, 1}, Vec3{});  // on its side
      const Friction<double> law{mu, trial / 4 % 2 * mu};
      const double omega = std::pow(10, random.between(-2, 0));
      const Vec3 dr = random.vector();
      const Vec3 du = random.vector();
      const double step = 1e-7 * omega;  // on the axis the error is first order: step / (μ ω)
      const Vec3 difference = linearise_law(r + step * dr, u + step * du, law, omega).residual -
                              linearise_law(r - step * dr, u - step * du, law, omega).residual;
      EXPECT_TRUE(
          is_near(linearise_law(r, u, law, omega).jacobian(dr, du), difference / (2 * step), 1e-6))
          << "mu " << mu << ", r " << r << ", u " << u << ", omega " << omega;
    }
  }
}

}  // namespace
}  // namespace cairn::this_file
