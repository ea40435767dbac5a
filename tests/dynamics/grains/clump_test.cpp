#include "dynamics/grains/grain_scenes.hpp"

namespace cairn::this_file {
namespace {

/// Two spheres of radius 0.05 along x.
Group dumbbell(const std::string& name, double distance, const Vec3& centre) {
  return body(name, Kinematics::rigid,
              ClumpShape{{{-distance / 2, 0, 0}, {distance / 2, 0, 0}}, {0.05, 0.05}}, centre);
}

// Each half is a sphere of radius 1 around x = c, from x = 0 on.
TEST(Clumps, HaveTheMassAndTheInertiaOfTheirUnion) {
  for (const double c : {0.0, 0.5, 1.0}) {
    const auto from_cut = [&](const auto& integral) {
      return 2 * std::numbers::pi * (integral(1.0) - integral(-c));
    };
    const double volume = from_cut([](double s) { return s - s * s * s / 3; });
    const double axial =
        from_cut([](double s) { return (s - 2 * s * s * s / 3 + std::pow(s, 5) / 5) / 2; });
    const double along = from_cut([&](double s) {
      return std::pow(s + c, 3) / 3 - std::pow(s, 5) / 5 - c * std::pow(s, 4) / 2 -
             c * c * s * s * s / 3;
    });
    Model model = empty_world();
    model.groups = {dumbbell("clump", 0.1 * c, {})};
    model.groups[0].angular_velocity = {1, 0, 1};
    const BodyState clump = all_bodies(Simulation(model))[0];
    EXPECT_NEAR(clump.mass, 1000 * std::pow(0.05, 3) * volume, 1e-4 * clump.mass);
    const Vec3 momentum = 1000 * std::pow(0.05, 5) * Vec3{axial, 0, along + axial / 2};
    EXPECT_TRUE(is_near(clump.angular_momentum, momentum, 1e-3 * norm(momentum)));
  }
}

TEST(Clumps, RestOnASlopeWhereASphereWouldRoll) {
  for (const Shape& floor : {Shape(PlaneShape{}), Shape(BoxShape{{2, 2, 0.2}})}) {
    Model model = empty_world();
    model.gravity = {2, 0, -10};
    model.groups = {dumbbell("clump", 0.06, {0, 0, 0.05}),
                    obstacle("floor", floor, {0, 0, floor.index() == 0 ? -0.1 : 0})};
    Simulation simulation(model);
    EXPECT_TRUE(is_near(run_to(simulation, 0.1)[0].centre, {0, 0, 0.05}, 1e-6));
    EXPECT_EQ(simulation.findings().motion.overlap.share, 0);
  }
}

TEST(Clumps, NestInEachOthersWaistsAndSinkByHertzsOverlap) {
  Model model = empty_world();
  model.contact.law = ElasticLaw::hertz_mindlin;
  model.contact.friction = 0;
  // Crosswise, each sphere of the upper touches both of the lower.
  const double height = std::sqrt(0.01 - 2 * 0.04 * 0.04);
  model.groups = {dumbbell("lower", 0.08, {0, 0, 0.05}),
                  dumbbell("upper", 0.08, {0, 0, 0.05 + height}), plane("floor")};
  model.groups[1].rotation = {0, 0, 90};
  Simulation simulation(model);
  const auto bodies = run_to(simulation, 0.1);
  const double cosine = height / 0.1;
  const double factor = 4.0 / 3 * 1e9 / (2 * (1 - 0.0625)) * std::sqrt(0.025);
  const double sinking = std::pow(10 * bodies[1].mass / (4 * cosine * factor), 2.0 / 3) / cosine;
  EXPECT_NEAR(height - (bodies[1].centre[2] - bodies[0].centre[2]), sinking, 0.01 * sinking);
  EXPECT_EQ(Communicator().count(std::ssize(simulation.fields().particles)), 4);
}

}  // namespace
}  // namespace cairn::this_file
