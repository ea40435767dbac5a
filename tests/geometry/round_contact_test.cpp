#include "geometry/round/round_contact.hpp"

#include <gtest/gtest.h>

#include "geometry/round/separation_pack.hpp"
#include "round_shapes.hpp"

namespace cairn::this_file {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

/// The widest gap between the shadows on any line: for each of many latitudes the best of many
/// longitudes, each refined around the best sample.
double brute_force_gap(const PosedEllipsoid& a, const PosedEllipsoid& b) {
  const auto refined = [](double span, auto function) {
    constexpr int samples = 48;
    const double step = span / samples;
    double best = 0;
    double least = unlimited;
    for (int i = 0; i <= samples; ++i) {
      const double value = function(i * step);
      if (value < least) std::tie(best, least) = std::pair(i * step, value);
    }
    return std::min(least, min_value(best - step, best + step, 30, function));
  };
  return -refined(std::numbers::pi, [&](double polar) {
    const double sine = std::sin(polar);
    const double cosine = std::cos(polar);
    return refined(2 * std::numbers::pi, [&](double azimuth) {
      const Vec3 n{sine * std::cos(azimuth), sine * std::sin(azimuth), cosine};
      return a.extent(n) + b.extent(n) - dot(n, a.centre - b.centre);
    });
  });
}

/// Two ellipsoids whose points with the normals ∓`normal` are `gap` apart along it. That is their
/// signed distance, unless they overlap by more than their least radii of curvature, c²/a.
struct PlacedPair {
  PosedEllipsoid first, second;
  Vec3 normal;
  double size = 0;
  double gap = 0;

  PlacedPair(Random& random, double aspect) {
    const double unit = std::pow(10, random.between(-9, 9));
    const auto draw = [&] {
      const double ratio =
          random.between(0, 1) < 0.1 ? 1 : std::min(aspect, random.between(1, 2 * aspect));
      return PosedEllipsoid::drawn(random, unit * std::pow(100, random.between(0, 1)), ratio);
    };
    first = draw();
    second = draw();
    normal = normalized(random.vector());
    size = first.radii[0] + second.radii[0];
    gap = random.between(0, 1) < 0.5 ? size * std::pow(10, random.between(-8, 1))
                                     : -size / (aspect * aspect) * random.between(0, 0.9);
    second.centre = unit * random.vector();
    first.centre = second.centre + second.arm(normal) + gap * normal + first.arm(normal);
  }

  friend std::ostream& operator<<(std::ostream& stream, const PlacedPair& pair) {
    return stream << pair.first << pair.second;
  }
};

TEST(EllipsoidOnPlane, TouchesWithItsLowestPoint) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    PosedEllipsoid body = PosedEllipsoid::drawn(random, 1, 1 + trial % 20);
    const Vec3 normal = normalized(random.vector());
    const Vec3 origin = random.vector();
    const double gap = random.between(-0.002, 1);
    const Vec3 foot = origin + cross(normal, random.vector());
    body.centre = foot + gap * normal + body.arm(normal);
    const ContactPoint contact =
        ellipsoid_on_plane(body.shape(), origin, normal, gap + 1e-9).value();
    EXPECT_NEAR(contact.gap, body.distance_to(foot), 1e-10) << body;
    EXPECT_TRUE(is_near(contact.point, foot + gap * normal, 1e-12)) << body;
    EXPECT_EQ(contact.normal, normal);
    EXPECT_FALSE(ellipsoid_on_plane(body.shape(), origin, normal, gap - 1e-9)) << body;
  }
}

TEST(EllipsoidPair, FindsThePointsThatWerePlacedFaceToFaceFromAnyStart) {
  Random random(2);
  for (int trial = 0; trial < 5000; ++trial) {
    const PlacedPair pair(random, 20);
    for (const Vec3& start : {Vec3{}, normalized(pair.normal + 1e-3 * random.vector()),
                              -pair.normal, random.vector(), Vec3{std::nan(""), 0, 0}}) {
      Vec3 axis = start;
      const ContactPoint contact =
          ellipsoid_on_ellipsoid(pair.first.shape(), pair.second.shape(), unlimited, axis).value();
      ASSERT_NEAR(contact.gap, pair.gap, 1e-12 * pair.size) << pair << start;
      // Newton's last turn is under 1e-5, and its error is its square times the aspect ratio.
      ASSERT_TRUE(is_near(contact.normal, pair.normal, 1e-7)) << pair << start;
      ASSERT_TRUE(
          is_near(contact.point, pair.first.centre - pair.first.arm(pair.normal), 1e-7 * pair.size))
          << pair << start;
      ASSERT_EQ(axis, contact.normal);
    }
  }
}

TEST(EllipsoidPair, KeepsItsGapAtAspectRatiosOfAThousand) {
  Random random(3);
  for (int trial = 0; trial < 500; ++trial) {
    const PlacedPair pair(random, 1000);
    Vec3 axis = (trial % 2) * random.vector();
    const ContactPoint contact =
        ellipsoid_on_ellipsoid(pair.first.shape(), pair.second.shape(), unlimited, axis).value();
    ASSERT_NEAR(contact.gap, pair.gap, 1e-10 * pair.size) << pair;
  }
}

TEST(EllipsoidPair, AgreesWithBruteForceAtAnyDepth) {
  Random random(4);
  for (int trial = 0; trial < 300; ++trial) {
    PlacedPair pair(random, 20);
    const double closeness = trial % 10 == 0 ? 0 : random.between(0, 1.5);
    pair.first.centre = pair.second.centre + closeness * (pair.first.centre - pair.second.centre);
    Vec3 axis = (trial % 3) * random.vector();
    const ContactPoint contact =
        ellipsoid_on_ellipsoid(pair.first.shape(), pair.second.shape(), unlimited, axis).value();
    // The gap is real along its own normal, and no direction of the brute force beats it.
    const Vec3& n = contact.normal;
    ASSERT_NEAR(norm(n), 1, 1e-14) << pair;
    ASSERT_NEAR(contact.gap,
                dot(n, pair.first.centre - pair.second.centre) - pair.first.extent(n) -
                    pair.second.extent(n),
                1e-10 * pair.size)
        << pair;
    const double expected = brute_force_gap(pair.first, pair.second);
    const double promised = 1e-3 * std::max(0.0, -expected) + 1e-12 * pair.size;
    ASSERT_GE(contact.gap, expected - promised) << pair;
    if (expected > 0) {
      ASSERT_NEAR(contact.gap, expected, 1e-8 * pair.size) << pair;
    }
  }
}

TEST(EllipsoidPair, LeavesAStationaryDirectionThatIsNotTheShortestWayOut) {
  const Ellipsoid shape = PosedEllipsoid{{}, {3, 1, 2}}.shape();
  for (Vec3 axis : {Vec3{}, Vec3{1, 0, 0}, Vec3{0, 0, 1}}) {
    const ContactPoint contact = ellipsoid_on_ellipsoid(shape, shape, 0, axis).value();
    EXPECT_NEAR(contact.gap, -2, 1e-12);
    EXPECT_NEAR(std::abs(contact.normal[1]), 1, 1e-12);
  }
}

TEST(EllipsoidPair, ConcentricBallsOverlapByBothRadii) {
  for (const Ellipsoid& ball :
       {Ellipsoid::sphere({}, 2), Ellipsoid::with_axes({}, Mat3::diagonal(2))}) {
    Vec3 axis;
    const ContactPoint contact =
        ellipsoid_on_ellipsoid(ball, Ellipsoid::sphere({}, 1), 0, axis).value();
    EXPECT_NEAR(contact.gap, -3, 1e-12);
    EXPECT_TRUE(is_near(contact.point, -2 * contact.normal, 1e-12));
    EXPECT_NEAR(norm(contact.normal), 1, 1e-14);
  }
}

TEST(EllipsoidPair, RemembersADirectionThatSeparatesBeyondReach) {
  Random random(5);
  for (int trial = 0; trial < 500; ++trial) {
    const PlacedPair pair(random, 20);
    const auto& [first, second, normal, size, gap] = pair;
    const double reach = gap - 1e-9 * size;
    Vec3 axis = random.vector();
    ASSERT_FALSE(ellipsoid_on_ellipsoid(first.shape(), second.shape(), reach, axis)) << pair;
    ASSERT_GT(dot(axis, first.centre - second.centre) - first.extent(axis) - second.extent(axis),
              reach - 1e-12 * size)
        << pair;
    ASSERT_TRUE(ellipsoid_on_ellipsoid(first.shape(), second.shape(), gap + 1e-9 * size, axis))
        << pair;
  }
}

TEST(EllipsoidPair, ADivergedBodyTouchesNothing) {
  const Ellipsoid sound = PosedEllipsoid{{}, {3, 1, 2}}.shape();
  for (const double bad : {std::nan(""), unlimited}) {
    Vec3 axis;
    EXPECT_FALSE(ellipsoid_on_ellipsoid({{bad, 0, 0}, sound.spread}, sound, 1, axis));
    EXPECT_TRUE(is_finite(axis));
  }
}

/// Each pair is built around a known normal and gap. Some starts are near that, and some are not.
TEST(SeparationPack, FindsTheGapsThatThePairsWereBuiltWith) {
  Random random(11);
  constexpr int count = 203;
  std::vector<std::array<Ellipsoid, 2>> shapes(count);
  std::vector<SeparationQuery> queries;
  std::vector<Separation> built;
  for (int i = 0; i < count; ++i) {
    PosedEllipsoid first = PosedEllipsoid::drawn(random, 1, 3);
    const PosedEllipsoid second = PosedEllipsoid::drawn(random, 0.7, 3);
    const Vec3 normal = normalized(random.vector());
    built.push_back({normal, random.between(-0.01, 0.05), first.arm(normal)});
    first.centre = first.arm(normal) + second.arm(normal) + built.back().gap * normal;
    shapes[i] = {first.shape(), second.shape()};
    const Vec3 start = normalized(normal + (i % 5 == 0 ? 2 : 0.01) * random.vector());
    queries.push_back({&shapes[i].front(), &shapes[i].back(), i % 7 == 0 ? Vec3{} : start, 0.1});
  }
  std::vector<Separation> found(count);
  widest_separations(queries, found);
  for (int i = 0; i < count; ++i) {
    EXPECT_NEAR(found[i].gap, built[i].gap, 1e-12);
    EXPECT_TRUE(is_near(found[i].normal, built[i].normal, 1e-7));
    EXPECT_TRUE(is_near(found[i].arm, built[i].arm, 1e-7));
    Separation alone;
    widest_separations({&queries[i], 1}, {&alone, 1});
    EXPECT_EQ(alone.normal, found[i].normal);
  }
}

}  // namespace
}  // namespace cairn::this_file
