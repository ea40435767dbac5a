#include "solver/sweeps/one_contact.hpp"

#include <gtest/gtest.h>

#include "solver/convex/lorentz_cone.hpp"
#include "support/vectors.hpp"

namespace cairn::this_file {
namespace {

Mat3 random_block(Random& random) {
  const Mat3 g{random.vector(), random.vector(), random.vector()};
  return 0.3 * g * transposed(g) + Mat3::identity();
}

/// A contact that slips with the impulse r, and has the velocity u there.
struct Slipping {
  Slipping(double mu, bool convex, Random& random) {
    const Vec3 t = normalized({random.between(-1, 1), random.between(-1, 1), 0});
    r = Vec3{0, 0, 1} - mu * t;
    u = random.between(0.1, 1) * (t + Vec3{0, 0, convex ? mu : 0});
    const Mat3 block = random_block(random);
    point = {block, u - block * r, {mu, convex ? 0 : mu}};
  }

  Vec3 r;
  Vec3 u;
  PointProblem point;
};

template <class Equation>
void expect_derivative(const Equation& equation, const Vec3& r, const Vec3& direction,
                       double step) {
  const Vec3 difference =
      equation(r + step * direction).residual - equation(r - step * direction).residual;
  EXPECT_TRUE(is_near(equation(r).jacobian * direction, difference / (2 * step), 2e-6))
      << "at " << r;
}

TEST(OneContact, JacobiansMatchFiniteDifferencesOnAndAroundTheCone) {
  Random random(1);
  for (int trial = 0; trial < 1200; ++trial) {
    const double mu = std::array{0.0, 0.3, 1.0}[trial % 3];
    const Slipping contact(mu, trial % 2 == 0, random);
    const double distance = std::array{0.0, 1e-6, 1e-2, 2.0}[trial / 6 % 4];
    const Vec3 r = contact.r + distance * random.vector();
    expect_derivative([&](const Vec3& x) { return force_equation(contact.point, x, 0.7); }, r,
                      random.vector(), 1e-7);
    expect_derivative([&](const Vec3& x) { return velocity_equation(contact.point, x, 0.7, 1e-3); },
                      r, random.vector(), 1e-7);
  }
}

TEST(OneContact, TheForceEquationHasNoFalseRootAtAnOpenContact) {
  // With d_T = 0 and d_N < 0 the printed equation holds for any R_T.
  const PointProblem point{Mat3::identity(), {0, 0, 1}, {0.5, 0.5}};
  EXPECT_EQ(force_equation(point, {1, 0, 0}, 1).residual, (Vec3{1, 0, 0}));
}

TEST(OneContact, EveryFormulationFindsAKnownSlip) {
  using enum PointFormulation;
  Random random(2);
  for (int trial = 0; trial < 200; ++trial) {
    const Slipping contact(random.between(0, 0.8), trial % 2 == 0, random);
    for (const auto formulation :
         {projected_gradient, de_saxce_feng, force_equation, velocity_equation}) {
      Vec3 r;
      for (int sweep = 0; sweep < 30; ++sweep) r = solve_one_contact(contact.point, r, formulation);
      EXPECT_TRUE(is_near(r, contact.r, 1e-9))
          << "trial " << trial << ", formulation " << static_cast<int>(formulation);
    }
  }
}

TEST(LorentzCone, ScalingQuotientAndRoomAreWhatDefinesThem) {
  Random random(3);
  const auto inside = [&] {
    const Vec3 v = random.vector();
    return Vec3{v[0], v[1], tangential_norm(v) + std::pow(10, random.between(-3, 0))};
  };
  for (int trial = 0; trial < 200; ++trial) {
    const Vec3 x = inside();
    const Vec3 y = inside();
    const Mat3 g = lorentz::scaling(x, y);
    EXPECT_TRUE(is_near(g * (g * x), y, 1e-9));
    EXPECT_TRUE(is_near(lorentz::product(x, lorentz::quotient(y, x)), y, 1e-9));

    const Vec3 direction = random.vector();
    const double room = lorentz::room(x, direction);
    EXPECT_EQ(std::isinf(room), tangential_norm(direction) <= direction[2]);
    if (std::isinf(room)) continue;
    const Vec3 edge = x + room * direction;
    EXPECT_NEAR(tangential_norm(edge), edge[2], 1e-9 * (1 + room));
  }
}

}  // namespace
}  // namespace cairn::this_file
