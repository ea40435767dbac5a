#include "geometry/curved/face_map.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

namespace cairn::this_file {
namespace {

/// A quadratic face on z = −x² / 2 − y² / 8 + x y / 8, which it holds exactly.
struct Dome {
  explicit Dome(int sides) {
    const std::vector<Vec3> corners{{-0.3, -0.2, 0}, {0.4, -0.1, 0}, {0.3, 0.4, 0}, {-0.4, 0.3, 0}};
    for (int i = 0; i < sides; ++i) nodes.push_back(corners[i]);
    for (int i = 0; i < sides; ++i) nodes.push_back(0.5 * (corners[i] + corners[(i + 1) % sides]));
    for (Vec3& x : nodes) x[2] = -x[0] * x[0] / 2 - x[1] * x[1] / 8 + x[0] * x[1] / 8;
    face = sides == 3 ? ElementFace{{0, 1, 2, 2}, {3, 4, 5, -1}}
                      : ElementFace{{0, 1, 2, 3}, {4, 5, 6, 7}};
  }

  std::vector<Vec3> nodes;
  ElementFace face;
};

TEST(FaceMap, FindsTheTopOfAQuadricWithItsCurvatures) {
  for (const int sides : {3, 4}) {
    const Dome quadric(sides);
    const FaceMap map(quadric.face, quadric.nodes);
    const SmoothPoint top = map.point_at(map.foot_of({0, 0, 2}, map.centre()));
    EXPECT_LT(norm(top.position), 1e-9);
    EXPECT_NEAR(top.normal[2], 1, 1e-12);
    Vec3 weighted;
    for (int k = 0; k < top.count; ++k)
      weighted += top.terms[k].weight * quadric.nodes[top.terms[k].node];
    EXPECT_LT(norm(weighted), 1e-9);
    // The eigenvalues of minus the Hessian, which is ((1, −1/8), (−1/8, 1/4)).
    const Principals curvatures = curvatures_at(top);
    EXPECT_NEAR(curvatures.most, 0.625 + std::hypot(0.375, 0.125), 1e-8);
    EXPECT_NEAR(curvatures.least, 0.625 - std::hypot(0.375, 0.125), 1e-8);
  }
}

}  // namespace
}  // namespace cairn::this_file
