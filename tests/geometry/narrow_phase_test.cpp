#include "geometry/faceted/narrow_phase.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "mesh/generators.hpp"
#include "mesh/topology.hpp"
#include "support/vectors.hpp"

namespace cairn::this_file {
namespace {

/// A cube with an edge of 1, for which steps below 5e-4 count as flush.
struct Cube {
  int elements = 2;
  Vec3 centre{};
  Mat3 rotation = Mat3::identity();
};

struct PlacedCube {
  explicit PlacedCube(const Cube& cube)
      : mesh(with_boundary_nodes_first(
            box_mesh({1, 1, 1}, {cube.elements, cube.elements, cube.elements}))),
        topology(mesh.nodes, boundary_faces(mesh)),
        surface(topology) {
    for (Vec3& node : mesh.nodes) node = cube.centre + cube.rotation * node;
    surface.move_to(mesh.nodes);
  }

  Mesh mesh;
  SurfaceTopology topology;
  Surface surface;
};

std::vector<ContactPoint> contacts(const Cube& first, const Cube& second, double reach = 1e-3) {
  const PlacedCube a(first);
  const PlacedCube b(second);
  const NearFeatures near =
      find_near_features(SurfaceIndex(a.surface), SurfaceIndex(b.surface), 0.1);
  std::vector<ContactPoint> found;
  NarrowPhase().find(a.surface, b.surface, near, reach, found);
  for (const ContactPoint& contact : found) {
    const Vec3 between =
        contact.first.value_of(a.mesh.nodes) - contact.second.value_of(b.mesh.nodes);
    EXPECT_NEAR(dot(between, contact.normal), contact.gap, 1e-9);
    // A point within 1e-4 of a face's sides is moved on to them.
    EXPECT_LT(norm(cross(between, contact.normal)), 1.5e-4);
  }
  return found;
}

void expect_all_vertical(const std::vector<ContactPoint>& found, double gap) {
  for (const ContactPoint& contact : found) {
    EXPECT_TRUE(is_near(contact.normal, {0, 0, 1}, 1e-12)) << "at " << contact.point;
    EXPECT_NEAR(contact.gap, gap, 1e-12);
  }
}

Mat3 yaw(double degrees) { return rotation_matrix({0, 0, degrees * std::numbers::pi / 180}); }

/// The least translation that parts two cubes, by the separating axis theorem; negative if apart.
double min_overlap(const Cube& a, const Cube& b) {
  const Mat3 a_axes = transposed(a.rotation);
  const Mat3 b_axes = transposed(b.rotation);
  std::vector<Vec3> axes;
  for (int i = 0; i < 3; ++i) {
    axes.insert(axes.end(), {a_axes[i], b_axes[i]});
    for (int j = 0; j < 3; ++j) axes.push_back(normalized(cross(a_axes[i], b_axes[j])));
  }
  double least = BoundingBox::far;
  for (const Vec3& axis : axes) {
    double widths = 0;
    for (int i = 0; i < 3; ++i) {
      widths += std::abs(dot(axis, a_axes[i])) + std::abs(dot(axis, b_axes[i]));
    }
    least = std::min(least, widths / 2 - std::abs(dot(axis, a.centre - b.centre)));
  }
  return least;
}

TEST(NarrowPhase, AlignedFacesTouchOnceAtEachNode) {
  for (const double gap : {0.0, 1e-4, -1e-4, -1e-2}) {
    const auto found = contacts({2, {0, 0, 1 + gap}}, {2});
    EXPECT_EQ(found.size(), 9U) << "gap " << gap;
    expect_all_vertical(found, gap);
  }
}

TEST(NarrowPhase, ShiftedFacesKeepNinePointsThatSpanTheOverlap) {
  for (const Vec3& shift : {Vec3{0.02, 0, 1}, Vec3{0.02, -0.03, 1}, Vec3{0.08, 0.08, 1}}) {
    const auto found = contacts({2, shift}, {2});
    EXPECT_EQ(found.size(), 9U) << shift;
    expect_all_vertical(found, 0);
    for (const double x : {shift[0] - 0.5, 0.5}) {
      for (const double y : {std::max(shift[1], 0.0) - 0.5, std::min(shift[1], 0.0) + 0.5}) {
        EXPECT_TRUE(std::ranges::any_of(found,
                                        [&](const ContactPoint& contact) {
                                          return norm(contact.point - Vec3{x, y, 0.5}) < 1e-9;
                                        }))
            << "nothing at the corner " << x << ", " << y;
      }
    }
  }
}

TEST(NarrowPhase, OneElementCubesTurnedBy45DegreesTouchWhereTheirEdgesCross) {
  const auto found = contacts({1, {0, 0, 1}, yaw(45)}, {1});
  ASSERT_EQ(found.size(), 8U);
  expect_all_vertical(found, 0);
  // The corners of a regular octagon whose inner radius is 1/2.
  for (const ContactPoint& contact : found) {
    EXPECT_NEAR(std::hypot(contact.point[0], contact.point[1]),
                0.5 / std::cos(std::numbers::pi / 8), 1e-12);
  }
}

TEST(NarrowPhase, AnyYawLeavesSupportInEachQuadrant) {
  for (const double degrees : {1e-6, 0.01, 0.05, 0.06, 0.1, 0.2, 1.0, 5.0, 30.0}) {
    const auto found = contacts({1, {0, 0, 1}, yaw(degrees)}, {1});
    expect_all_vertical(found, 0);
    for (const Vec3& corner : {Vec3{1, 1, 0}, Vec3{1, -1, 0}, Vec3{-1, 1, 0}, Vec3{-1, -1, 0}}) {
      EXPECT_TRUE(std::ranges::any_of(
          found, [&](const ContactPoint& contact) { return dot(contact.point, corner) > 0.7; }))
          << degrees << " degrees";
    }
  }
}

TEST(NarrowPhase, TheSideOfAFlushNeighbourOffersNoNormal) {
  for (const double sunk : {0.0, 1e-9, 1e-4}) {
    for (const double overlap : {-1e-4, 0.0, 1e-4}) {
      EXPECT_TRUE(contacts({2, {-1 + overlap, 0, 1 - sunk}}, {2}).empty());
    }
    expect_all_vertical(contacts({2, {-0.99, 0, 1 - sunk}}, {2}), -sunk);
    expect_all_vertical(contacts({2, {-1.05, 0.1, 1 - sunk}, yaw(10)}, {2}), -sunk);
  }
}

TEST(NarrowPhase, ARealStepIsAWall) {
  const auto found = contacts({2, {-1, 0, 0.99}}, {2});
  ASSERT_FALSE(found.empty());
  for (const ContactPoint& contact : found) EXPECT_TRUE(is_near(contact.normal, {-1, 0, 0}, 1e-12));
}

TEST(NarrowPhase, ASunkenCubeIsPushedOutTheShortWay) {
  const auto found = contacts({2, {-0.95, 0, 0.995}}, {2});
  ASSERT_FALSE(found.empty());
  expect_all_vertical(found, -0.005);
}

TEST(NarrowPhase, ACornerOnAFaceTouchesWhicheverGoesFirst) {
  const Cube on_corner{1,
                       {0.1, 0.1, 0.5 + std::sqrt(0.75)},
                       rotation_matrix(std::acos(std::sqrt(1.0 / 3)) * normalized({1, -1, 0}))};
  EXPECT_EQ(contacts(on_corner, {1}).size(), 1U);
  EXPECT_EQ(contacts({1}, on_corner).size(), 1U);
}

TEST(NarrowPhase, ABarTouchesAGentleCrestBetweenItsNodes) {
  // A long block whose top rises by 1° to a crest along x, with nodes only at its far ends.
  Mesh block = with_boundary_nodes_first(box_mesh({10, 4, 1}, {1, 2, 1}));
  const double rise = 2 * std::tan(std::numbers::pi / 180);
  for (Vec3& x : block.nodes) x[2] += x[1] == 0 && x[2] > 0 ? rise : 0;
  const SurfaceTopology topology(block.nodes, boundary_faces(block));
  Surface surface(topology);
  surface.move_to(block.nodes);
  const PlacedCube cube({1, {0, 0, 1 + rise}});

  const auto near = find_near_features(SurfaceIndex(cube.surface), SurfaceIndex(surface), 0.1);
  std::vector<ContactPoint> found;
  NarrowPhase().find(cube.surface, surface, near, 1e-3, found);
  EXPECT_EQ(found.size(), 2U);
  expect_all_vertical(found, 0);
}

TEST(NarrowPhase, OverlapOfTumbledCubesMatchesTheSeparatingAxisTheorem) {
  Random random(3);
  for (int trial = 0; trial < 2000; ++trial) {
    const Cube fixed{1 + trial % 2};
    Cube moved{1 + trial % 3, {}, random.rotation()};
    const Vec3 direction = normalized(random.vector());
    const double depth = random.between(0.004, 0.02);
    double inside = 0.5;
    double outside = 2;
    for (int halving = 0; halving < 50; ++halving) {
      const double distance = (inside + outside) / 2;
      moved.centre = distance * direction;
      (min_overlap(moved, fixed) > depth ? inside : outside) = distance;
    }
    double deepest = 0;
    for (const ContactPoint& contact : contacts(moved, fixed))
      deepest = std::max(deepest, -contact.gap);
    // Other features near the deepest one may measure the same overlap along a slanted normal.
    EXPECT_GT(deepest, 0.99 * depth) << "trial " << trial;
    EXPECT_LT(deepest, 2 * depth) << "trial " << trial;

    moved.centre = (outside + 4 * depth) * direction;
    ASSERT_LT(min_overlap(moved, fixed), 0);
    for (const ContactPoint& contact : contacts(moved, fixed))
      EXPECT_GT(contact.gap, 0) << "trial " << trial;
  }
}

}  // namespace
}  // namespace cairn::this_file
