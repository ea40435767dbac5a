// The narrow phase against brute force, in random poses, at aspect ratios up to 20.
//
// In every pose: no gap is less than the true distance, but for the flush tolerance and the 3.5%
// that a face's plane loses where it reaches over a crest of 30°. Nearly always: the least gap is
// the true distance. It is not where a corner nears a ridge with faces that lie within 6° of each
// other, or flush, as at the seam of a floor. The poses aim at corners, so they meet that case more
// often than a simulation does. For convex bodies that overlap by up to a fifth of what can be
// seen: the deepest touch is no shallower than the separating-axis depth. In these poses it is also
// at most a tenth deeper, which fails for about one in 500 pairs of needle-like tetrahedra.

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <optional>

#include "brute_force.hpp"
#include "geometry/faceted/convex_pair.hpp"
#include "geometry/shapes/pipe.hpp"
#include "geometry/shapes/sheet.hpp"
#include "polyhedra.hpp"

namespace cairn::this_file {
namespace {

using Maker = std::function<Facets(Random&)>;

constexpr int trials = 150;
constexpr double search_reach = 0.04;

/// A rod, a plate or a brick, 1 long and at least 0.05 thick.
Vec3 random_size(Random& random) {
  const auto side = [&] {
    return std::pow(20.0, -std::clamp(random.between(-0.2, 1.2), 0.0, 1.0));
  };
  return {1, side(), side()};
}

Facets box(Random& random) { return box_facets(random_size(random)); }
Facets tetrahedron(Random& random) { return random_hull(random, 4, random_size(random)); }
Facets hull(Random& random) { return random_hull(random, 10, random_size(random)); }
Facets pipe(Random&) { return pipe_facets(1, 0.05, 1, 32); }
Facets hills(Random&) {
  return two_sided_sheet(terrain(
      1, 4, [](double x, double y) { return 0.3 * std::sin(3 * x + 1) * std::cos(2 * y); }));
}

/// A body on a straight path towards a fixed one.
class Approach {
 public:
  /// Every other path leads a corner to a node. A quarter of the paths start at the origin, if
  /// `hollow`.
  Approach(Random& random, const Maker& first, const Maker& second, int trial, bool hollow)
      : moving_(first(random)), fixed_(second(random)), turn_(random.rotation()) {
    const Vec3& node = fixed_.nodes[trial % fixed_.nodes.size()];
    const Vec3 aim = trial % 2 == 0 ? node - turn_ * moving_.nodes[0] : 0.7 * node;
    const Vec3 aside = normalized(random.vector());
    position_ = hollow && trial % 4 == 0 ? Vec3{} : aim + 3 * aside;
    direction_ = normalized(aim + 0.02 * random.vector() - position_);
    moving_.place(position_, turn_);
  }

  /// Advances until `separation` is within `slack` above `goal`, and returns it. A step by the
  /// excess never passes the goal.
  template <class Separation>
  std::optional<double> advance_to(double goal, double slack, Separation separation) {
    for (int step = 0; step < 40; ++step) {
      const double now = separation(moving_.triangles(), fixed_.triangles());
      if (now < goal + slack) return now;
      position_ += (now - goal) * direction_;
      moving_.place(position_, turn_);
    }
    return std::nullopt;
  }

  /// From lists of near features, and for convex shapes also from an axis, which starts at random.
  [[nodiscard]] std::vector<double> min_gaps(Random& random) const {
    const auto least = [](const std::vector<ContactPoint>& contacts) {
      return contacts.empty() ? BoundingBox::far
                              : std::ranges::min(contacts, {}, &ContactPoint::gap).gap;
    };
    std::vector gaps{least(contacts_of(moving_, fixed_, search_reach))};
    if (!moving_.topology.is_convex || !fixed_.topology.is_convex) return gaps;
    NarrowPhase narrow_phase;
    Vec3 axis = normalized(random.vector());
    for (int step = 0; step < 2; ++step) {
      std::vector<ContactPoint> contacts;
      ConvexPair().find(moving_.surface, fixed_.surface, search_reach, narrow_phase, axis,
                        contacts);
      gaps.push_back(least(contacts));
    }
    return gaps;
  }
  [[nodiscard]] double flush() const {
    return std::min(moving_.topology.flush_tolerance, fixed_.topology.flush_tolerance);
  }
  [[nodiscard]] double deepest_visible() const {
    return deepest_visible_overlap(moving_.topology, fixed_.topology);
  }

 private:
  Polyhedron moving_;
  Polyhedron fixed_;
  Mat3 turn_;
  Vec3 position_;
  Vec3 direction_;
};

void expect_true_distances(const Maker& first, const Maker& second, bool hollow = false) {
  Random random(11);
  Random axes(1);
  int compared = 0;
  int missed = 0;
  for (int trial = 0; trial < trials; ++trial) {
    Approach pair(random, first, second, trial, hollow);
    const double goal = random.between(0.002, 0.02);
    const auto distance = pair.advance_to(goal, goal / 2, brute_force::distance);
    if (!distance) continue;  // it passed by
    ++compared;
    const auto [least, greatest] = std::ranges::minmax(pair.min_gaps(axes));
    EXPECT_GT(least, 0.965 * *distance - pair.flush()) << "trial " << trial;
    missed += greatest > *distance + pair.flush() ? 1 : 0;
  }
  EXPECT_GT(compared, trials / 2);
  EXPECT_LE(missed, compared / 50);
}

void expect_true_depths(const Maker& first, const Maker& second) {
  Random random(12);
  Random axes(2);
  int compared = 0;
  for (int trial = 0; trial < trials; ++trial) {
    Approach pair(random, first, second, trial, false);
    const double goal = random.between(0.02, 0.2) * pair.deepest_visible();
    const auto separation = pair.advance_to(
        -goal, goal / 2, [](const auto& a, const auto& b) { return -brute_force::depth(a, b); });
    if (!separation) continue;
    ++compared;
    // Another feature may measure the overlap along a slanted normal, as up to a tenth more.
    const auto [least, greatest] = std::ranges::minmax(pair.min_gaps(axes));
    EXPECT_LT(greatest, *separation + pair.flush()) << "trial " << trial;
    EXPECT_GT(least, 1.1 * *separation - pair.flush()) << "trial " << trial;
  }
  EXPECT_GT(compared, trials / 2);
}

TEST(PolyhedronDistance, BoxAndBox) { expect_true_distances(box, box); }
TEST(PolyhedronDistance, HullAndHull) { expect_true_distances(hull, hull); }
TEST(PolyhedronDistance, Tetrahedra) { expect_true_distances(tetrahedron, tetrahedron); }
TEST(PolyhedronDistance, HullAndPipe) { expect_true_distances(hull, pipe, true); }
TEST(PolyhedronDistance, BoxAndSheet) { expect_true_distances(box, hills); }
TEST(PolyhedronDistance, TetrahedronAndSheet) { expect_true_distances(tetrahedron, hills); }

TEST(PolyhedronDepth, BoxAndBox) { expect_true_depths(box, box); }
TEST(PolyhedronDepth, HullAndHull) { expect_true_depths(hull, hull); }
TEST(PolyhedronDepth, TetrahedronAndBox) { expect_true_depths(tetrahedron, box); }

}  // namespace
}  // namespace cairn::this_file
