#include "solver/laws/yield_set.hpp"

#include <gtest/gtest.h>

#include "solver/contact_solver.hpp"
#include "solver/dense_delassus.hpp"
#include "solver/laws/compliant_delassus.hpp"
#include "solver/laws/row_laws.hpp"
#include "support/methods.hpp"

namespace cairn::this_file {
namespace {

double distance(const Screw& a, const Screw& b) {
  return std::sqrt(squared_norm(a.linear - b.linear) + squared_norm(a.angular - b.angular));
}

/// Some have no cap, and some no friction of one kind.
YieldSet random_set(Random& random) {
  YieldSet set{componentwise_max(random.vector() + Vec3{0.6, 0.6, 0.6}, {})};
  if (random.between(0, 1) < 0.5) set.cap = random.between(0.1, 1);
  return set;
}

/// At a given normal the set is two discs and an interval, so a golden-section search over that
/// normal finds the nearest point.
Screw searched_projection(const YieldSet& set, const Screw& z) {
  const auto at = [&](double n) {
    const auto fit = [&](int part, double length) {
      return std::min(1.0, set.friction[part] * n / length);
    };
    const double slide = fit(0, tangential_norm(z.linear));
    const double roll = fit(1, tangential_norm(z.angular));
    return Screw{
        {slide * z.linear[0], slide * z.linear[1], n},
        {roll * z.angular[0], roll * z.angular[1], fit(2, std::abs(z.angular[2])) * z.angular[2]}};
  };
  double low = 0;
  double high = std::min(set.cap, 10.0);
  for (int turn = 0; turn < 100; ++turn) {
    const double part = 0.382 * (high - low);
    (distance(at(low + part), z) < distance(at(high - part), z) ? high -= part : low += part);
  }
  return at(low);
}

TEST(YieldSet, ProjectsAsANumericalSearchDoes) {
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const YieldSet set = random_set(random);
    const Screw z{random.vector(), random.between(0, 1) * random.vector()};
    ASSERT_LT(distance(set.project(z), searched_projection(set, z)), 1e-6) << trial;
    ASSERT_LT(distance(z - YieldLaw(set, 0, z, {}, 0).residual(), set.project(z)), 1e-14) << trial;
  }
}

TEST(YieldLaw, HasTheJacobianOfFiniteDifferencesAlsoOnTheBoundary) {
  Random random(2);
  const auto screw = [&] { return Screw{random.vector(), random.vector()}; };
  for (int trial = 0; trial < 2000; ++trial) {
    const YieldSet set = random_set(random);
    const Screw u = (trial % 2 == 0 ? 1 : 1e-3) * screw();
    const Screw r = trial % 2 == 0 ? screw() : set.project(screw());
    const Screw dr = screw();
    const Screw du = screw();
    const auto law = [&](double by) {
      return YieldLaw(set, trial % 3 == 0 ? 0 : 1, r - by * dr, u - by * du, 0.01);
    };
    const Screw difference = 0.5e8 * (law(-1e-8).residual() - law(1e-8).residual());
    ASSERT_LT(distance(law(0)(dr, du), difference), 1e-6) << trial;
  }
}

/// Twelve rows on each rank, built around a chosen solution: contacts that are open, stuck,
/// rolling, sliding while they spin, and crushed, with their couples, and two bilateral rows.
struct KnownRows {
  KnownRows(unsigned seed, FrictionModel model)
      : random(seed), rigid(12 * Communicator().size(), 60 * Communicator().size(), 0.02, random) {
    const Vec3 t{0.6, 0.8, 0};
    const Vec3 n{0, 0, 1};
    const YieldSet set{{0.3, 0.2, 0.1}, 2};
    const std::array<std::array<Screw, 2>, 5> states{{
        {{{}, {n + t, t}}},
        {{{n + 0.1 * t, 0.1 * t + 0.05 * n}, {}}},
        {{{n + 0.1 * t, -0.2 * t}, {{}, t}}},
        {{{n - 0.3 * t, 0.1 * n}, {t, -n}}},
        {{{2 * n - 0.6 * t, {}}, {t - n, {}}}},
    }};
    for (int c = 0; c < 5; ++c) {
      const ContactYield& contact = laws.contacts.emplace_back(ContactYield{set, c, 5 + c});
      contact.write(states[c][0], impulses);
      contact.write(states[c][1], velocities);
      if (model == FrictionModel::convex) velocities[c][2] += set.dissipation(states[c][1]);
    }
    impulses[10] = impulses[11] = {-1, 2, -3};
    delassus.assign(rigid, compliances);
    delassus.multiply(impulses, free);
    for (int row = 0; row < 12; ++row) free[row] = velocities[row] - free[row];
  }

  Random random;
  DenseDelassus rigid;
  CompliantDelassus delassus;
  RowLaws laws{.contacts{}, .first_bilateral = 10, .has_bilateral = true};
  std::vector<Vec3> compliances{12, {0, 0.1, 0.2}};
  std::vector<Vec3> impulses{12};
  std::vector<Vec3> velocities{12};
  std::vector<Vec3> free{12};
  std::vector<double> friction = std::vector(12, 0.3);
};

class GeneralMethod : public testing::TestWithParam<NamedMethod> {};

TEST_P(GeneralMethod, FindsTheKnownStateOfEveryKindOfRow) {
  for (const FrictionModel model : {FrictionModel::coulomb, FrictionModel::convex}) {
    for (unsigned seed = 0; seed < 2; ++seed) {
      KnownRows known(seed, model);
      known.rigid.offers_entries = seed == 0;
      SolverSettings settings = GetParam().settings;
      settings.tolerance = 1e-18;
      settings.maximum_iterations = 20000;
      settings.model = model;
      ContactSolver solver(settings, Communicator());
      std::vector<Vec3> impulses(12);
      const ContactProblem problem{.delassus = known.delassus,
                                   .free_velocity = known.free,
                                   .friction = known.friction,
                                   .laws = &known.laws};
      const SolveReport report = solver.solve(problem, impulses);
      EXPECT_TRUE(report.converged && !report.fell_back);
      for (int row = 0; row < 12; ++row) {
        EXPECT_TRUE(is_near(impulses[row], known.impulses[row], 1e-6)) << row;
        EXPECT_TRUE(is_near(solver.velocities()[row], known.velocities[row], 1e-6)) << row;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Solver, GeneralMethod, testing::ValuesIn(general_methods()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace cairn::this_file
