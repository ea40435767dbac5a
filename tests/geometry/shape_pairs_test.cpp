#include <gmock/gmock.h>

#include "geometry/shape_pairs.hpp"
#include "geometry/shapes/convex_hull.hpp"
#include "support/vectors.hpp"

namespace cairn::this_file {
namespace {

/// A solid of each kind whose lowest point is at z = `bottom`, and that is 1 high. The surface is a
/// pyramid on its tip, with a flat top.
struct Solids {
  explicit Solids(double bottom)
      : ball(Ellipsoid::sphere({0, 0, bottom + 0.5}, 0.5)),
        facets(*convex_hull(std::vector<Vec3>{
            {0, 0, bottom}, {2, -1, bottom + 1}, {-2, -1, bottom + 1}, {0, 2, bottom + 1}})),
        topology(facets.nodes, facets.faces),
        surface(topology),
        top{{0, 0, bottom + 1}, {0, 0, 1}} {
    surface.move_to(facets.nodes);
    index.emplace(surface);
  }
  /// In the order of ShapeKind.
  [[nodiscard]] std::vector<IndexedShape> all() const {
    return {{&ball}, {&surface, &*index}, {&top}};
  }

  Ellipsoid ball;
  Facets facets;
  SurfaceTopology topology;
  Surface surface;
  std::optional<SurfaceIndex> index;
  Plane top;
};

TEST(ShapePairs, EachKindFindsItsOverlapWithEachOtherAndTheNormalPointsIntoTheFirst) {
  constexpr double overlap = 0.002;
  const Solids upper(-overlap);
  const Solids lower(-1);
  for (const IndexedShape& first : {upper.all()[0], upper.all()[1]}) {
    for (const IndexedShape& second : lower.all()) {
      SCOPED_TRACE(testing::Message() << first.posed.index() << " on " << second.posed.index());
      PairMemory memory;
      memory.list_near(first, second, 0.1);
      EXPECT_EQ(memory.lists != nullptr,
                shape_pair_rule(kind_of(first.posed), kind_of(second.posed)).list != nullptr);
      std::vector<ContactPoint> contacts;
      EXPECT_NEAR(
          ShapeContact(0).find(first.posed, second.posed, memory, {0.001, 1e-4, 1}, contacts),
          overlap, 1e-12);
      ASSERT_EQ(contacts.size(), 1);
      EXPECT_TRUE(is_near(contacts[0].normal, {0, 0, 1}, 1e-9));
      EXPECT_TRUE(is_near(contacts[0].point, {0, 0, -overlap}, 1e-9));
    }
  }
}

}  // namespace
}  // namespace cairn::this_file
