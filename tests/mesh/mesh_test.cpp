#include <gtest/gtest.h>

#include <utility>

#include "mesh/generators.hpp"
#include "mesh/hexahedron.hpp"
#include "mesh/topology.hpp"
#include "support/vectors.hpp"

namespace cairn {
namespace {

std::array<Vec3, 8> unit_cube() {
  const Mesh mesh = box_mesh({1, 1, 1}, {1, 1, 1});
  return corners(mesh, mesh.elements[0]);
}

TEST(Hexahedron, FrustumHasItsVolume) {
  auto frustum = unit_cube();
  for (int i = 4; i < 8; ++i) frustum[i] = {frustum[i][0] / 2, frustum[i][1] / 2, 0.5};
  EXPECT_NEAR(hexahedron_volume(frustum), (1 + 0.5 + 0.25) / 3, 1e-15);  // h (a² + ab + b²) / 3
}

TEST(Hexahedron, GradientsOfADistortedElementReproduceALinearField) {
  Random random(1);
  auto distorted = unit_cube();
  for (Vec3& corner : distorted) corner += 0.15 * random.vector();
  const Vec3 slope{1, -2, 3};
  for (const QuadraturePoint& point : gauss_points(distorted)) {
    Vec3 gradient;
    for (int i = 0; i < 8; ++i) gradient += dot(slope, distorted[i]) * point.gradients[i];
    EXPECT_TRUE(is_near(gradient, slope, 1e-13));
  }
}

TEST(Hexahedron, MirroredFoldedAndFlatElementsAreInverted) {
  EXPECT_FALSE(is_inverted(unit_cube()));
  auto mirrored = unit_cube();
  for (Vec3& corner : mirrored) corner[2] = -corner[2];
  auto folded = unit_cube();
  std::swap(folded[0], folded[1]);
  auto flat = unit_cube();
  for (Vec3& corner : flat) corner[2] = 0;
  for (const auto& element : {mirrored, folded, flat}) EXPECT_TRUE(is_inverted(element));
}

TEST(Topology, TouchingCubesAreSeparatePieces) {
  const auto pieces = connected_pieces(cube_stack_mesh({2, 1, 3}, 0.1, 2, 0));
  ASSERT_EQ(pieces.size(), 6U);
  EXPECT_EQ(pieces[3].nodes.size(), 27U);
  EXPECT_EQ(pieces[3].elements.size(), 8U);
  EXPECT_TRUE(is_near(pieces[3].nodes[0], {0.1, 0, 0.1}, 1e-15));
}

TEST(Topology, BoundaryFacesLookOutwardAndUseTheFirstNodes) {
  const Mesh mesh = with_boundary_nodes_first(box_mesh({1, 2, 3}, {2, 3, 4}));
  const auto faces = boundary_faces(mesh);
  EXPECT_EQ(faces.size(), 2U * (2 * 3 + 3 * 4 + 4 * 2));
  for (const ElementFace& face : faces) {
    const auto& [a, b, c, d] = face.corners;
    const auto& x = mesh.nodes;
    EXPECT_GT(dot(cross(x[c] - x[a], x[d] - x[b]), x[a]), 0);
    EXPECT_LT(std::max({a, b, c, d}), 3 * 4 * 5 - 1 * 2 * 3);
  }
}

}  // namespace
}  // namespace cairn
