#include "geometry/intrusion.hpp"

#include <gtest/gtest.h>

#include "geometry/polyhedra.hpp"

namespace cairn::this_file {
namespace {

double intrusion_of(const Polyhedron& first, const Polyhedron& second, double least) {
  const SurfaceIndex first_index(first.surface);
  const SurfaceIndex second_index(second.surface);
  return intrusion_depth({&first.surface, &first_index}, {&second.surface, &second_index}, least);
}

TEST(Intrusion, CubesInLineOverlapByTheirDepthAndNoMore) {
  const Polyhedron lower(box_facets({1, 1, 1}));
  for (const double depth : {0.02, 0.1, 0.3}) {
    const double found =
        intrusion_of(Polyhedron(box_facets({1, 1, 1}), {0, 0, 1 - depth}), lower, 0.01);
    EXPECT_LE(found, depth);
    EXPECT_GT(found, depth / 1.2);
  }
  EXPECT_EQ(intrusion_of(Polyhedron(box_facets({1, 1, 1}), {0, 0, 0.991}), lower, 0.01), 0);
  EXPECT_GT(intrusion_of(lower, lower, 0.01), 0.4);
}

TEST(Intrusion, BeamsCrossWithNoCornerInsideAndASheetCutsABox) {
  const Polyhedron beam(box_facets({3, 0.2, 0.2}));
  EXPECT_NEAR(intrusion_of(beam, Polyhedron(box_facets({0.2, 3, 0.2}), {1, 0.5, 0}), 0.002), 0.1,
              0.02);
  const Polyhedron sheet(two_sided_sheet(flat_terrain(4, 1)), {0, 0, -0.07});
  EXPECT_NEAR(intrusion_of(beam, sheet, 0.002), 0.03, 0.006);
}

TEST(Intrusion, ATiltedEllipsoidSinksIntoABoxByItsExtent) {
  const Polyhedron box(box_facets({4, 4, 1}));
  const SurfaceIndex index(box.surface);
  // With the radii a along x and c along z, and turned by θ about y, it reaches down by
  // √(a² sin² θ + c² cos² θ).
  const double extent = std::hypot(0.3 * std::sin(0.6), 0.1 * std::cos(0.6));
  const Ellipsoid round =
      Ellipsoid::with_axes({0.2, 0.1, 0.5 + extent - 0.02},
                           rotation_matrix({0, 0.6, 0}) * Mat3::diagonal({0.3, 0.2, 0.1}));
  EXPECT_NEAR(intrusion_depth({&round}, {&box.surface, &index}, 0.001), 0.02, 1e-12);
  EXPECT_TRUE(path_enters({0.2, 0.1, 2}, {0.2, 0.1, -2}, {&round}));
  EXPECT_FALSE(path_enters({0.2, 0.31, 2}, {0.2, 0.31, -2}, {&round}));
  EXPECT_TRUE(path_enters({0, 0, 2}, {1, 0.3, -2}, {&box.surface, &index}));
  EXPECT_FALSE(path_enters({0, 0, 2}, {1, 0, 0.6}, {&box.surface, &index}));
}

}  // namespace
}  // namespace cairn::this_file
