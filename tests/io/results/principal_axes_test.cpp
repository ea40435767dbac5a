#include "io/results/pictures/principal_axes.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "support/vectors.hpp"

namespace cairn::this_file {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

Mat3 stretch(const Vec3& radii) { return {{radii[0], 0, 0}, {0, radii[1], 0}, {0, 0, radii[2]}}; }

/// I + 2 w [v]× + 2 [v]×² for the quaternion (w, v).
Mat3 rotation_of(const std::array<double, 4>& q) {
  const Mat3 v = cross_matrix({q[1], q[2], q[3]});
  return Mat3::identity() + 2 * q[0] * v + 2 * (v * v);
}

TEST(PrincipalAxes, RebuildAnyEllipsoidAtAnyScale) {
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const double size = std::pow(10, random.between(-9, 9));
    const double middle = trial % 3 == 0 ? 1 : random.between(0.05, 1);
    const double least = trial % 5 == 0 ? middle * (1 - 1e-7) : middle * random.between(0.01, 1);
    const double mirror = trial % 2 == 0 ? 1 : -1;
    const Mat3 axes =
        size * random.rotation() * stretch({middle, mirror, least}) * random.rotation();

    const PrincipalAxes found = principal_axes(axes);
    const Mat3 rebuilt = rotation_of(found.orientation) * stretch(found.radii);
    // The columns are orthogonal to 1e-10.
    ASSERT_LT(frobenius_norm(rebuilt * transposed(rebuilt) - axes * transposed(axes)),
              1e-9 * size * size)
        << trial;
    const auto near = [&](double radius) { return DoubleNear(size * radius, 1e-9 * size); };
    ASSERT_THAT(found.radii.components,
                testing::UnorderedElementsAre(near(1), near(middle), near(least)))
        << trial;
  }
}

TEST(PrincipalAxes, ARigidBodyKeepsTheOrderOfItsRadiiAndShowsItsRotation) {
  const Vec3 radii{0.9, 0.5, 0.9};
  const PrincipalAxes found = principal_axes(rotation_matrix({0, 1.2, 1.6}) * stretch(radii));
  EXPECT_TRUE(is_near(found.radii, radii, 1e-14));
  const auto near = [](double value) { return DoubleNear(value, 1e-14); };
  EXPECT_THAT(found.orientation, ElementsAre(near(std::cos(1)), near(0), near(0.6 * std::sin(1)),
                                             near(0.8 * std::sin(1))));
}

TEST(PrincipalAxes, ASphereIsNotTurned) {
  const PrincipalAxes found = principal_axes(3 * rotation_matrix({1, 2, 3}));
  EXPECT_TRUE(is_near(found.radii, {3, 3, 3}, 1e-14));
  EXPECT_THAT(found.orientation, ElementsAre(1, 0, 0, 0));
}

}  // namespace
}  // namespace cairn::this_file
