#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "geometry/containment.hpp"
#include "geometry/shapes/pipe.hpp"
#include "geometry/shapes/sheet.hpp"
#include "polyhedra.hpp"

namespace cairn::this_file {
namespace {

using std::numbers::pi;

/// The 27 points of a lattice on and in a unit cube, twice each.
std::vector<Vec3> cube_lattice(const Mat3& turn) {
  std::vector<Vec3> points;
  for (const double x : {0.0, 0.5, -0.5}) {
    for (const double y : {0.0, 0.5, -0.5}) {
      for (const double z : {0.0, 0.5, -0.5}) points.insert(points.end(), 2, turn * Vec3{x, y, z});
    }
  }
  return points;
}

double ridge_length(const Polyhedron& body) {
  double sum = 0;
  for (const auto& ridge : body.topology.ridges) {
    sum += norm(body.nodes[ridge.nodes[0]] - body.nodes[ridge.nodes[1]]);
  }
  return sum;
}

TEST(ConvexHull, KeepsOnlyTheCornersOfACube) {
  Random random(1);
  for (int trial = 0; trial < 50; ++trial) {
    const Polyhedron hull(
        convex_hull(cube_lattice(trial == 0 ? Mat3::identity() : random.rotation())).value());
    EXPECT_EQ(hull.nodes.size(), 8U) << "trial " << trial;
    EXPECT_EQ(hull.topology.ridges.size(), 12U);
    EXPECT_NEAR(hull.volume(), 1, 1e-12);
  }
}

TEST(ConvexHull, FourDigitsLeaveTheTolerancesOfACube) {
  Random random(2);
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<Vec3> points = cube_lattice(random.rotation());
    for (double& x : flat(points)) x = std::round(1e4 * x) / 1e4;
    const Polyhedron hull(convex_hull(points).value());
    // Each of the six faces moves by at most √3 · 0.5e-4.
    EXPECT_NEAR(hull.volume(), 1, 6e-4);
    EXPECT_TRUE(hull.topology.is_hull);
    EXPECT_NEAR(hull.topology.flush_tolerance, 1.0 / 2000, 1e-6);
    EXPECT_NEAR(hull.topology.half_thickness, 1.0 / 6, 1e-3);
  }
}

TEST(ConvexHull, TenThousandPointsOnASphereAreAllCorners) {
  Random random(3);
  const Polyhedron hull(random_hull(random, 10000, {2, 2, 2}));
  EXPECT_EQ(hull.nodes.size(), 10000U);
  EXPECT_EQ(hull.shape.faces.size(), 2 * 10000U - 4);  // Euler's formula
  // Each face is about 0.04 across, so it lies some 5e-4 below a sphere whose area is 4π.
  EXPECT_NEAR(hull.volume(), 4 * pi / 3, 0.01);
}

TEST(ConvexHull, PointsWithoutAVolumeHaveNone) {
  Random random(4);
  const Mat3 turn = random.rotation();
  const auto has_hull = [&](const Vec3& size) {
    std::vector<Vec3> points = box_facets({1, 1, 1}).nodes;
    for (Vec3& x : points) x = turn * Vec3{size[0] * x[0], size[1] * x[1], size[2] * x[2]};
    return convex_hull(points).has_value();
  };
  EXPECT_FALSE(convex_hull(std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
  EXPECT_FALSE(has_hull({0, 0, 0}));
  EXPECT_FALSE(has_hull({1, 0, 0}));
  EXPECT_FALSE(has_hull({1, 1, 1e-10}));
  EXPECT_FALSE(has_hull({1, 1, std::nan("")}));
  EXPECT_TRUE(has_hull({1, 1, 1e-7}));
  EXPECT_TRUE(has_hull({1e-20, 1e-20, 1e-20}));
}

TEST(Pipe, IsAClosedWallBetweenTwoPolygons) {
  const Polyhedron pipe(pipe_facets(1, 0.05, 0.5, 32));
  EXPECT_NEAR(pipe.volume(), 0.5 * 16 * std::sin(pi / 16) * (1.05 * 1.05 - 1), 1e-12);
  EXPECT_EQ(std::ranges::count(pipe.nodes, Vec3{1, 0, 0.25}), 1);
  EXPECT_EQ(pipe.topology.ridges.size(), 5 * 32U);  // four rings, and the outer edges along z
  const SurfaceIndex index(pipe.surface);
  EXPECT_TRUE(contains(index, {-1.02, 0, 0}));
  EXPECT_FALSE(contains(index, {0, 0, 0}));
  EXPECT_FALSE(contains(index, {0.9, 0.9, 0}));
}

TEST(Sheet, ADirtySoupOfASquareHasNoRidgeButItsRim) {
  // A coarse half beside a fine half, so with T-junctions, in single precision.
  std::vector<Triangle> soup = flat_terrain(1, 6);
  std::erase_if(soup, [](const Triangle& t) { return t[0][0] < 0; });
  soup.push_back({Vec3{-1, -1, 0}, {0, -1, 0}, {0, 1, 0}});
  soup.push_back({Vec3{-1, -1, 0}, {-1, 1, 0}, {0, 1, 0}});
  soup.push_back({soup[3][2], soup[3][1], soup[3][0]});
  soup.push_back({Vec3{0, -1, 0}, {0, 0, 0}, {0, 1, 0}});
  soup.push_back({Vec3{1, 1, 0}, {1, 1, 0}, {0, 1, 0}});
  Random random(5);
  const Mat3 turn = random.rotation();
  for (Triangle& triangle : soup) {
    for (Vec3& x : triangle) x = turn * x + 1e-7 * random.vector();
  }
  const Polyhedron sheet(two_sided_sheet(soup));
  EXPECT_TRUE(sheet.topology.is_sheet);
  EXPECT_FALSE(sheet.topology.has_valleys);
  EXPECT_NEAR(ridge_length(sheet), 8, 1e-5);
  double area = 0;
  for (const auto& [a, b, c] : sheet.triangles()) area += norm(cross(b - a, c - a)) / 2;
  EXPECT_NEAR(area, 2 * 4, 1e-5);
  EXPECT_NEAR(sheet.topology.flush_tolerance, 1.5e-3, 0.5e-3);  // 1/2000 of its extent
}

TEST(Sheet, AClosedOneHasRidgesOnlyOutsideAndContainsNothing) {
  const Polyhedron sheet(two_sided_sheet(Polyhedron(box_facets({1, 1, 1})).triangles()));
  EXPECT_EQ(sheet.nodes.size(), 16U);
  EXPECT_NEAR(ridge_length(sheet), 12, 1e-12);
  EXPECT_FALSE(contains(SurfaceIndex(sheet.surface), {0.1, 0.2, 0.3}));
}

TEST(Sheet, AFinOnAFloorAddsOnlyItsOwnRim) {
  std::vector<Triangle> soup = flat_terrain(1, 2);
  soup.push_back({Vec3{0, 0, 0}, {1, 0, 0}, {0, 0, 1}});
  const Polyhedron sheet(two_sided_sheet(soup));
  EXPECT_NEAR(ridge_length(sheet), 8 + 1 + std::sqrt(2), 1e-12);
}

TEST(Sheet, IsEmptyWithoutAnArea) {
  EXPECT_TRUE(two_sided_sheet({}).faces.empty());
  const std::vector<Triangle> line{{Vec3{0, 0, 0}, {1, 1, 1}, {2, 2, 2}}, {}};
  EXPECT_TRUE(two_sided_sheet(line).faces.empty());
}

TEST(Containment, HoldsWhereTheRayMeetsEdgesAndCorners) {
  const std::vector<Vec3> tips{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
  const Polyhedron octahedron(convex_hull(tips).value());
  const SurfaceIndex index(octahedron.surface);
  for (const Vec3& point : cube_lattice(Mat3::diagonal(0.8))) {
    EXPECT_EQ(contains(index, point),
              std::abs(point[0]) + std::abs(point[1]) + std::abs(point[2]) < 1)
        << point;
  }
}

TEST(Containment, ACubeIsBuriedBeyondASixthOfItsEdge) {
  const Polyhedron sheet(two_sided_sheet(flat_terrain(2, 8)));
  const Polyhedron block(convex_hull(box_facets({4, 4, 4}).nodes).value(), {0, 0, -2});
  for (const double sunk : {-0.1, 0.0, 0.16, 0.17, 0.5}) {
    const Polyhedron cube(box_facets({1, 1, 1}), {0, 0, 0.5 - sunk});
    EXPECT_EQ(is_buried_in(cube.surface, SurfaceIndex(sheet.surface)), sunk > 1.0 / 6) << sunk;
    EXPECT_EQ(is_buried_in(sheet.surface, SurfaceIndex(cube.surface)), sunk > 1.0 / 6) << sunk;
    EXPECT_EQ(is_buried_in(cube.surface, SurfaceIndex(block.surface)), sunk > 1.0 / 6) << sunk;
  }
}

}  // namespace
}  // namespace cairn::this_file
