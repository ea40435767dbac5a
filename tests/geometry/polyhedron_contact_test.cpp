#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "geometry/shapes/pipe.hpp"
#include "geometry/shapes/sheet.hpp"
#include "polyhedra.hpp"

namespace cairn::this_file {
namespace {

constexpr double degree = std::numbers::pi / 180;

int count_along(const std::vector<ContactPoint>& found, const Vec3& normal, double gap) {
  return static_cast<int>(std::ranges::count_if(found, [&](const ContactPoint& contact) {
    return norm(contact.normal - normal) < 1e-6 && std::abs(contact.gap - gap) < 1e-9;
  }));
}

/// A card of height 1 whose upper inner edge lies along y through `top`. It leans 25° to ±x.
Polyhedron leaning_card(double sense, double thickness, const Vec3& top) {
  const Mat3 turn = rotation_matrix({0, sense * 25 * degree, 0});
  return Polyhedron(box_facets({thickness, 0.6, 1}),
                    top - turn * Vec3{sense * thickness / 2, 0, 0.5}, turn);
}

TEST(PolyhedronContact, LeaningCardsTouchAtBothEndsOfTheirParallelEdges) {
  for (const double thickness : {0.01, 0.05}) {
    for (const double gap : {0.0, 1e-12, -1e-12, -1e-6, 1e-4}) {
      for (const double offset : {0.0, 0.1}) {
        const auto found = contacts_of(leaning_card(-1, thickness, {gap, offset, 0}),
                                       leaning_card(1, thickness, {}), 1e-3);
        ASSERT_EQ(found.size(), 2U) << thickness << ' ' << gap << ' ' << offset;
        EXPECT_EQ(count_along(found, {1, 0, 0}, gap), 2);  // by symmetry
        EXPECT_NEAR(std::abs(found[0].point[1] - found[1].point[1]), 0.6 - offset, 1e-9);
      }
    }
  }
}

TEST(PolyhedronContact, AFlatCardRestsOnBothEndsOfALeaningOnesRidge) {
  const double ridge = 0.01 * std::sin(25 * degree);
  for (const double width : {0.5, 0.6, 0.7}) {
    const Polyhedron flat_card(box_facets({1, width, 0.01}), {0.3, 0, ridge + 0.005});
    const auto found = contacts_of(flat_card, leaning_card(1, 0.01, {}), 1e-3);
    EXPECT_EQ(found.size(), 2U) << width;
    EXPECT_EQ(count_along(found, {0, 0, 1}, 0), 2) << width;
  }
}

TEST(PolyhedronContact, TipsThatPointAtEachOtherTouchOnce) {
  const Facets spike =
      convex_hull(std::vector<Vec3>{{}, {0.1, 0, 1}, {-0.1, 0.1, 1}, {-0.1, -0.1, 1}}).value();
  const Polyhedron lower(spike, {}, rotation_matrix({180 * degree, 0, 0}));
  const auto found = contacts_of(Polyhedron(spike, {0, 0, 0.003}), lower, 0.01);
  EXPECT_EQ(found.size(), 1U);
  EXPECT_EQ(count_along(found, {0, 0, 1}, 0.003), 1);
}

TEST(PolyhedronContact, APlateFeelsNoSeamOnEitherSideOfATriangulatedFloor) {
  const Polyhedron floor(two_sided_sheet(flat_terrain(2, 16)));
  Polyhedron plate(box_facets({1, 0.5, 0.01}));
  for (const double side : {1.0, -1.0}) {
    for (const double gap : {0.0, -1e-3, 0.005}) {
      // Steps of 1/16 put its corners on the floor's nodes and edges.
      for (int step = 0; step < 16; ++step) {
        plate.place({step / 16.0, (step % 3) / 16.0, side * (0.005 + gap)});
        const auto found = contacts_of(plate, floor, 0.05);
        EXPECT_EQ(found.size(), 4U) << side << ' ' << gap << ' ' << step;
        EXPECT_EQ(count_along(found, {0, 0, side}, gap), 4);
      }
    }
  }
}

TEST(PolyhedronContact, ABoxFlyingLowFeelsNoWallAtTheNextTile) {
  const Polyhedron block(box_facets({1, 1, 1}), {0.5, 0, -0.5});
  const Polyhedron sheet(two_sided_sheet(flat_terrain(0.5, 2)), {0.5, 0, 0});
  for (const Polyhedron* tile : {&block, &sheet}) {
    for (const double height : {-1e-4, 0.0, 0.002}) {
      for (const double yaw : {0.0, 0.3}) {
        for (double x = -0.7; x < -0.4; x += 0.0047) {
          const Polyhedron box(box_facets({1, 1, 1}), {x, 0.1, 0.5 + height},
                               rotation_matrix({0, 0, yaw}));
          const auto found = contacts_of(box, *tile, 0.02);
          EXPECT_EQ(count_along(found, {0, 0, 1}, height), std::ssize(found)) << x << ' ' << yaw;
          EXPECT_TRUE(x < -0.49 || !found.empty());
        }
      }
    }
  }
}

TEST(PolyhedronContact, ABoxRestsOnTheCornersOfASmallerSheet) {
  const Polyhedron sheet(two_sided_sheet(flat_terrain(0.2, 1)));
  const auto found = contacts_of(Polyhedron(box_facets({1, 1, 1}), {0, 0, 0.5}), sheet, 0.01);
  EXPECT_EQ(found.size(), 4U);
  EXPECT_EQ(count_along(found, {0, 0, 1}, 0), 4);
}

TEST(PolyhedronContact, ACornerInAPipeSeesTheNextFacetComing) {
  const Polyhedron pipe(pipe_facets(1, 0.05, 1, 32));
  const Facets spike =
      convex_hull(std::vector<Vec3>{{}, {-0.3, 0.1, 0}, {-0.3, -0.1, 0.1}, {-0.3, -0.1, -0.1}})
          .value();
  // The facets that meet at (1, 0) look along (−c, ∓s).
  const double c = std::cos(180 * degree / 32);
  const double s = std::sin(180 * degree / 32);
  for (const double away : {0.0, 0.001, 0.005, 0.05}) {
    const auto found = contacts_of(Polyhedron(spike, {1 - away * s, away * c, 0}), pipe, 0.006);
    EXPECT_EQ(count_along(found, {-c, -s, 0}, 0), 1) << away;
    const bool within_reach = away < 0.006;
    EXPECT_EQ(count_along(found, {-c, s, 0}, away * 2 * s * c), within_reach ? 1 : 0) << away;
    EXPECT_EQ(found.size(), within_reach ? 2U : 1U);
  }
}

TEST(PolyhedronContact, ANeedleOverARoofIsHeldOnlyIfItsTipHasPassedThrough) {
  // The roof falls by 0.1 on both sides of x = 0. The needle lies level, so its far end is beneath
  // the plane of the slope under its tip.
  const Polyhedron roof(
      two_sided_sheet(terrain(2, 40, [](double x, double) { return -0.1 * std::abs(x); })));
  const Facets needle =
      convex_hull(std::vector<Vec3>{{}, {1, 0.1, 0}, {1, -0.1, 0}, {1, 0, 0.1}}).value();
  for (const ContactPoint& contact :
       contacts_of(Polyhedron(needle, {-0.02, 0.03, 0.001}), roof, 0.01)) {
    EXPECT_GT(contact.gap, 0) << contact.normal;
  }

  // Lower down the slope, the same needle has its tip 0.003 through the roof.
  const auto found = contacts_of(Polyhedron(needle, {0.32, 0.03, -0.035}), roof, 0.01);
  EXPECT_EQ(count_along(found, normalized({0.1, 0, 1}), -0.003 / std::sqrt(1.01)), 1);
}

TEST(PolyhedronContact, ATrayHoldsABoxInItsCornerAndOffersNoLedgeOutside) {
  const Polyhedron tray(two_sided_sheet(Polyhedron(box_facets({4, 4, 4})).triangles()), {2, 2, 2});
  Polyhedron box(box_facets({1, 1, 1}), {0.5, 0.5, 0.5});
  auto found = contacts_of(box, tray, 0.05);
  EXPECT_EQ(found.size(), 12U);
  for (const Vec3& normal : Mat3::identity().rows) EXPECT_EQ(count_along(found, normal, 0), 4);

  box.place({-0.5, 2, 0.51});
  found = contacts_of(box, tray, 0.05);
  EXPECT_EQ(found.size(), 4U);
  EXPECT_EQ(count_along(found, {-1, 0, 0}, 0), 4);
}

}  // namespace
}  // namespace cairn::this_file
