#include <limits>
#include <numeric>
#include <set>

#include "solver/packed/anderson.hpp"
#include "solver/packed/colouring.hpp"
#include "solver/packed/momentum.hpp"
#include "support/vectors.hpp"

namespace cairn::this_file {
namespace {

/// Bodies on a lattice, each with a contact to the next along each axis, or to a wall.
struct ContactLattice {
  explicit ContactLattice(int count) : side(count) {
    for (int body = 0; body < bodies(); ++body) {
      for (const int stride : {1, side, side * side}) {
        const bool is_last = body / stride % side == side - 1;
        contacts.push_back({body, is_last ? body : body + stride});
      }
    }
    tiling.assign(contacts, bodies(), [&](int body) {
      const std::array cell{body % side, body / side % side, body / side / side};
      return Vec3{1.0 * cell[0], 1.0 * cell[1], 1.0 * cell[2]};
    });
  }
  [[nodiscard]] int bodies() const { return side * side * side; }

  int side;
  std::vector<BodyIndexPair> contacts;
  Tiling tiling;
};

void expect_each_contact_once(std::vector<int> listed, std::size_t count) {
  std::erase(listed, -1);
  std::ranges::sort(listed);
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  EXPECT_EQ(listed, all);
}

TEST(Tiling, PartsOfALevelShareNoBody) {
  const ContactLattice lattice(24);
  const Tiling& tiling = lattice.tiling;
  ASSERT_EQ(tiling.parts(), 15);
  expect_each_contact_once({tiling.order().begin(), tiling.order().end()}, lattice.contacts.size());
  for (int first = 0, count = 8; count > 0; first += count, count /= 2) {
    std::vector<int> holders(lattice.bodies(), -1);
    int clashes = 0;
    for (int part = first; part < first + count; ++part) {
      for (const int c : tiling.contacts_of(part)) {
        for (const int body : {lattice.contacts[c].first, lattice.contacts[c].second}) {
          clashes += holders[body] >= 0 && holders[body] != part ? 1 : 0;
          holders[body] = part;
        }
      }
    }
    EXPECT_EQ(clashes, 0);
  }
  EXPECT_EQ(tiling.contacts_of(14).size(), 24 * 24);  // those across one plane
}

TEST(Colouring, NoBatchHasABodyTwice) {
  ContactLattice lattice(20);
  // One body has more contacts than there are colours.
  for (int body = 1; body < 100; ++body) lattice.contacts.push_back({0, body});
  lattice.tiling.assign(lattice.contacts, lattice.bodies(), [](int body) {
    return Vec3{1.0 * body, 0, 0};
  });
  Colouring colouring;
  std::vector<std::vector<int>> members(lattice.tiling.parts());
  for (int c = 0; c < std::ssize(lattice.contacts); ++c)
    members[lattice.tiling.part_of(lattice.contacts[c])].push_back(c);
  colouring.assign(lattice.contacts, lattice.bodies(), lattice.tiling, members);
  std::vector<int> visited;
  for (int part = 0; part < lattice.tiling.parts(); ++part) {
    for (const auto [first, packs] : colouring.batches_of(part)) {
      std::set<int> bodies;
      std::size_t sides = 0;
      for (const int c : colouring.lanes().subspan(first * float_lanes, packs * float_lanes)) {
        if (c < 0) continue;
        visited.push_back(c);
        const auto [one, other] = lattice.contacts[c];
        bodies.insert({one, other});
        sides += one == other ? 1 : 2;
      }
      ASSERT_EQ(bodies.size(), sides);
    }
  }
  expect_each_contact_once(visited, lattice.contacts.size());
}

/// x ← a x + 1 has the fixed point 1 / (1 − a). With three values of a, three differences span the
/// error. Eight plain steps would leave 43% of it.
TEST(Anderson, FindsALinearFixedPointInAFewSteps) {
  const SimdFloat rates{0.9F, 0.5F, -0.4F, 0.9F, 0.5F, -0.4F, 0.9F, 0.5F};
  std::array<SimdFloat, 1> point{};
  Anderson anderson;
  anderson.begin(1, 1);
  for (int step = 0; step < 8; ++step) {
    const SimdFloat next = rates * point[0] + 1;
    anderson.change()[0] = next - point[0];
    point[0] = next;
    anderson.take_change(Communicator());
    anderson.combine(point);
  }
  for (int lane = 0; lane < float_lanes; ++lane) {
    EXPECT_NEAR(point[0][lane], 1 / (1 - rates[lane]), 1e-2);
  }
}

/// The error of x ← a x + 1 after `steps` steps from zero, over that at the start.
double error_with_momentum(float rate, int steps) {
  std::array<SimdFloat, 1> point{};
  Momentum momentum;
  momentum.begin(1, 0);
  for (int step = 0; step < steps; ++step) {
    const SimdFloat change = rate * point[0] + 1 - point[0];
    point[0] = momentum.past(0, point[0] + change, change);
    momentum.note(sum_of(change * change));
  }
  momentum.end(point);
  return std::abs(point[0][0] * (1 - rate) - 1);
}

/// With β = 0.9 the error falls by the greater root of z² − 1.9 a z + 0.9 a = 0 in each step. For
/// a = 0.999 that is 0.9890, where a plain step has 0.999.
TEST(Momentum, SpeedsUpASlowIterationTenfold) {
  EXPECT_NEAR(error_with_momentum(0.999F, 300) / error_with_momentum(0.999F, 200),
              std::pow(0.9890, 100), 0.01);
}

/// With β = 0.9 a root is beyond −1 for any a below −0.36. It then converges, though slowly.
TEST(Momentum, FallsBackOnAnIterationThatOvershoots) {
  for (const float rate : {-0.4F, -0.45F, -0.5F, -0.7F}) {
    EXPECT_LT(error_with_momentum(rate, 3000), 1e-3) << rate;
  }
}

/// One change c adds up to c / (1 − β) at most, also when it is a few of the unknown's last bits.
TEST(Momentum, LetsASettledUnknownRest) {
  constexpr float last_bit = std::numeric_limits<float>::epsilon();
  Momentum momentum;
  momentum.begin(1, 0);
  SimdFloat unknown = SimdFloat{} + 1;
  for (int step = 0; step < 500; ++step) {
    const SimdFloat change = SimdFloat{} + (step == 100 ? 4 * last_bit : 0);
    unknown = momentum.past(0, unknown + change, change);
    momentum.note(1);
  }
  EXPECT_NEAR(unknown[0], 1 + 40 * last_bit, 6 * last_bit);
}

}  // namespace
}  // namespace cairn::this_file
