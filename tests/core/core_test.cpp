#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <vector>

#include "core/communicator.hpp"
#include "core/error.hpp"
#include "core/rotation.hpp"
#include "core/signal.hpp"
#include "core/simd/simd.hpp"
#include "support/vectors.hpp"

namespace cairn::this_file {
namespace {

using std::numbers::pi;

TEST(Rotation, QuarterTurnAboutZTakesXToY) {
  EXPECT_TRUE(is_near(rotation_matrix({0, 0, pi / 2}) * Vec3{1, 0, 0}, {0, 1, 0}, 1e-15));
}

TEST(Rotation, QuaternionHoldsHalfTheAngle) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const Vec3 axis = normalized(random.vector());
    const double angle = random.between(0, pi - 1e-9);
    const auto [w, x, y, z] = quaternion(rotation_matrix(angle * axis));
    EXPECT_NEAR(w, std::cos(angle / 2), 1e-14);
    EXPECT_TRUE(is_near({x, y, z}, std::sin(angle / 2) * axis, 1e-14));
  }
}

TEST(Signal, TableIsLinearBetweenItsPointsAndHeldOutside) {
  const Signal signal{TableWave{{1, 3}, {2, 6}}};
  EXPECT_EQ(signal.value(0), 2);
  EXPECT_EQ(signal.value(2.5), 5);
  EXPECT_EQ(signal.value(9), 6);
  EXPECT_EQ(signal.rate(2), 2);
  EXPECT_NEAR(signal.integrate(0, 4).once, 2 + 8 + 6, 1e-13);
}

TEST(Signal, DelayedSineIntegratesToItsClosedForm) {
  const double omega = 2 * pi * 3;
  const Signal signal{SineWave{2, 3}, 1.5, 0.25};
  const double t = 1.1;  // since the delay
  const auto [once, twice] = signal.integrate(0, 0.25 + t);
  EXPECT_EQ(signal.value(0.2), 0);
  EXPECT_NEAR(once, 3 * (1 - std::cos(omega * t)) / omega, 1e-14);
  EXPECT_NEAR(twice, 3 * (t / omega - std::sin(omega * t) / (omega * omega)), 1e-14);
}

TEST(Signal, SweepRisesLinearlyInFrequencyThenStops) {
  const Signal signal{SweepWave{1, 1, 10, 2}};
  EXPECT_NEAR(signal.value(1), std::sin(2 * pi * (1 + 9.0 / 4)), 1e-14);
  // Eleven whole cycles end at 10 Hz.
  EXPECT_NEAR(signal.rate(2), 2 * pi * 10, 1e-9);
  EXPECT_EQ(signal.value(2.01), 0);
  EXPECT_FALSE(signal.first_jump(3));
  EXPECT_EQ((Signal{SweepWave{1, 1, 10, 1.5}}.first_jump(3)), 1.5);
}

TEST(Simd, PacksKeepEachItemInItsLaneAndStayInBounds) {
  for (int size = 1; size <= 3 * simd_width; ++size) {
    std::vector<Vec3> items(size);
    for (int i = 0; i < size; ++i) items[i] = {i + 0.1, i + 0.2, i + 0.3};
    std::vector<Vec3> copies(size + 1, Vec3{-1, -1, -1});
    for (int p = 0; p < pack_count(size); ++p) {
      const Triple<SimdDouble> pack = load_pack(items, p);
      for (int lane = 0; lane < simd_width; ++lane) {
        const int i = p * simd_width + lane;
        EXPECT_EQ(Vec3(pack[0][lane], pack[1][lane], pack[2][lane]), i < size ? items[i] : Vec3{});
      }
      store_pack(std::span(copies).first(size), p, pack);
    }
    items.emplace_back(-1, -1, -1);
    EXPECT_EQ(copies, items);
  }
}

TEST(Communicator, AnErrorOnOneRankReachesAll) {
  const Communicator ranks;
  try {
    ranks.agree_on_failure([&] {
      if (ranks.rank() == ranks.size() - 1) throw InputError("here", "it broke", "Mend it");
    });
    ADD_FAILURE() << "nothing was thrown";
  } catch (const InputError& error) {
    EXPECT_STREQ(error.what(), "here: it broke. Mend it.");
  }
}

}  // namespace
}  // namespace cairn::this_file
