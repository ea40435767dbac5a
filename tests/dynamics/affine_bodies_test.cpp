#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numbers>

#include "dynamics/scenes.hpp"
#include "support/refusal.hpp"

namespace cairn::this_file {
namespace {

using std::numbers::pi;
using testing::HasSubstr;

Model tumbling(Kinematics kinematics, const Shape& shape) {
  Model model = empty_world();
  model.gravity = {};
  model.time.step = 1e-3;
  model.groups = {body("body", kinematics, shape, {})};
  model.groups[0].angular_velocity = {20, 3, 4};
  return model;
}

/// L = I ω, from the body's attitude and spin and the closed form of an ellipsoid's inertia.
Vec3 angular_momentum_of_ellipsoid(const BodyState& state, const Vec3& radii) {
  const auto [w, x, y, z] = state.rotation;
  const Mat3 rotation = rotation_matrix(2 * std::atan2(norm({x, y, z}), w) * normalized({x, y, z}));
  const auto [a, b, c] = radii.components;
  const Mat3 inertia =
      state.mass / 5 * Mat3::diagonal({b * b + c * c, a * a + c * c, a * a + b * b});
  return rotation * (inertia * transpose_times(rotation, state.angular_velocity));
}

TEST(RigidBodies, TumblingEllipsoidKeepsItsAngularMomentumAndItsEnergy) {
  const Vec3 radii{0.09, 0.05, 0.1};  // it starts near its middle axis, and so turns over and over
  Simulation simulation(tumbling(Kinematics::rigid, EllipsoidShape{radii}));
  const BodyState start = all_bodies(simulation)[0];
  EXPECT_NEAR(start.mass, 1000 * 4 * pi / 3 * 0.09 * 0.05 * 0.1, 1e-12);
  const Vec3 momentum = angular_momentum_of_ellipsoid(start, radii);
  const double energy = dot(momentum, {20, 3, 4}) / 2;
  const BodyState end = run_to(simulation, 10)[0];
  EXPECT_TRUE(is_near(angular_momentum_of_ellipsoid(end, radii), momentum, 1e-10 * norm(momentum)));
  EXPECT_NEAR(simulation.energies().kinetic / energy, 1, 1e-10);
}

TEST(RigidBodies, SymmetricTopPrecessesAtEulersRate) {
  Simulation simulation(tumbling(Kinematics::rigid, EllipsoidShape{{0.05, 0.05, 0.1}}));
  const BodyState start = all_bodies(simulation)[0];
  const double across = start.mass / 5 * (0.05 * 0.05 + 0.1 * 0.1);
  // The spin turns about the angular momentum at ‖L‖ / I₁.
  const Vec3 expected = rotation_matrix(start.angular_momentum / across) * start.angular_velocity;
  EXPECT_TRUE(is_near(run_to(simulation, 1)[0].angular_velocity, expected, 1e-3));
}

TEST(RigidBodies, ConvexBodyHasTheMassAndCentreOfItsHull) {
  const ConvexShape corner{{{0, 0, 0}, {0.3, 0, 0}, {0, 0.2, 0}, {0, 0, 0.1}, {0.01, 0.01, 0.01}}};
  Model model = tumbling(Kinematics::rigid, corner);
  model.groups[0].angular_velocity = {0, 0, 1};
  const BodyState state = all_bodies(Simulation(model))[0];
  EXPECT_NEAR(state.mass, 1, 1e-12);
  EXPECT_TRUE(is_near(state.centre, {0.075, 0.05, 0.025}, 1e-12));
  // About the centre, ∫ x² = 3 m a² / 80 and ∫ x z = −m a c / 80.
  EXPECT_TRUE(is_near(state.angular_momentum, Vec3{0.03, 0.02, 3 * (0.09 + 0.04)} / 80, 1e-12));
}

TEST(AffineBodies, CubeUnderItsOwnWeightHasTheMeanStressOfStatics) {
  for (const Kinematics kinematics : {Kinematics::pseudo_rigid, Kinematics::rigid}) {
    Model model = three_cubes();
    model.contact.friction = 0;  // so that statics leaves no stress across the stack
    model.groups[1].kinematics = kinematics;
    Simulation simulation(model);
    const auto cubes = run_to(simulation, 0.5);
    for (int i = 0; i < 3; ++i) {
      const Mat3 expected = Mat3::diagonal({0, 0, -1000 * scene_gravity * 0.1 * (2.5 - i)});
      EXPECT_LT(frobenius_norm(cubes[i].stress - expected), 0.05) << "cube " << i;
    }
  }
}

TEST(AffineBodies, SpinningBodyHasTheMeanStressOfItsCentrifugalLoad) {
  for (const Kinematics kinematics : {Kinematics::pseudo_rigid, Kinematics::rigid}) {
    Model model = tumbling(kinematics, SphereShape{0.1});
    model.groups[0].angular_velocity = {0, 0, 30};
    Simulation simulation(model);
    const BodyState state = run_to(simulation, 2)[0];
    const double stress = 1000 * 30 * 30 * 0.1 * 0.1 / 5;
    EXPECT_LT(frobenius_norm(state.stress - Mat3::diagonal({stress, stress, 0})), 1e-4 * stress);
    EXPECT_NEAR(state.angular_velocity[2], 30, 1e-3);  // the damping has not slowed it
  }
}

TEST(PseudoRigidBodies, SqueezedBallBecomesTheEllipsoidOfSaintVenantAndKirchhoff) {
  Model model = empty_world();
  model.gravity = {};
  model.contact.friction = 0;
  model.materials["stone"] = {1000, 1e6, 0.25, 2e-3};
  model.signals["press"] = {TableWave{{0, 0.2}, {0, 0.015}}};
  model.groups = {plane("floor"), plane("lid", {0, 0, -1}, {0, 0, 0.1}),
                  body("ball", Kinematics::pseudo_rigid, SphereShape{0.05}, {0, 0, 0.05})};
  model.groups[1].motion = {.direction = {0, 0, -1}, .displacement = "press"};
  Simulation simulation(model);
  run_to(simulation, 0.4);

  // Uniaxial stress at the stretch λ: S = E (λ² − 1) / 2, and the force is λ S V / diameter.
  const double strain = (0.85 * 0.85 - 1) / 2;
  const double volume = 4 * pi / 3 * 0.05 * 0.05 * 0.05;
  EXPECT_NEAR(simulation.groups()[0].force[2] / (0.85 * 1e6 * strain * volume / 0.1), 1, 1e-5);
  const double wide = 0.05 * std::sqrt(1 - 2 * 0.25 * strain);
  for (const Particle& ball : simulation.fields().particles) {
    EXPECT_LT(frobenius_norm(ball.axes - Mat3::diagonal({wide, wide, 0.85 * 0.05})), 1e-7);
  }
}

TEST(PseudoRigidBodies, TumbleWithoutGainingEnergyWhetherSoftOrStiff) {
  // The soft body stretches by a tenth, and the stiff ones vibrate far too fast for the step.
  for (const auto& [modulus, size] : {std::pair{4e4, Vec3{0.3, 0.2, 0.1}},
                                      {2e11, Vec3{0.3, 0.2, 0.1}},
                                      {2e11, Vec3{0.01, 0.01, 0.3}}}) {
    Model model = tumbling(Kinematics::pseudo_rigid, BoxShape{size});
    model.materials["stone"] = {1000, modulus, 0.3, 0};
    Simulation simulation(model);
    const double start = total(simulation.energies());
    while (simulation.time() < 5) {
      simulation.run_until(simulation.time() + 0.1);
      ASSERT_NEAR(total(simulation.energies()) / start, 1, 1e-3) << "modulus " << modulus;
    }
  }
}

TEST(PseudoRigidBodies, CrushedBodyEndsTheRunWithAMessage) {
  Model model = three_cubes();
  model.groups[1].kinematics = Kinematics::pseudo_rigid;
  model.materials["stone"].young_modulus = 100;
  model.signals["press"] = {ConstantWave{1}};
  model.groups.push_back(plane("lid", {0, 0, -1}, {0, 0, 0.3}));
  model.groups[2].motion = {.direction = {0, 0, -1}, .velocity = "press"};
  Simulation simulation(model);
  EXPECT_THAT([&] { simulation.run_until(1); },
              testing::ThrowsMessage<RunError>(HasSubstr("crushed")));
}

/// An undamped cube on the floor, with ν = 0.
Model explicit_cube(Kinematics kinematics, double step) {
  Model model = empty_world();
  model.time.step = step;
  model.materials["stone"] = {1000, 1e7, 0, 0};
  model.groups = {plane("floor"), cube("cube", {0, 0, 0.05}, 1)};
  model.groups[1].kinematics = kinematics;
  model.groups[1].scheme = Scheme::fully_explicit;
  return model;
}

TEST(ExplicitScheme, RefusesAStepAboveItsStableLimit) {
  // With ν = 0, the fastest affine mode of a cube is a bar's with one element: ω = √12 c / a.
  const double limit = 2 / (std::sqrt(12) * 100 / 0.1);
  const auto outcome = [](Kinematics kinematics, double step) {
    return refusal([&] { const Simulation simulation(explicit_cube(kinematics, step)); });
  };
  EXPECT_EQ(outcome(Kinematics::pseudo_rigid, 0.99 * limit), "accepted");
  for (const Kinematics kinematics : {Kinematics::pseudo_rigid, Kinematics::finite_element}) {
    EXPECT_THAT(outcome(kinematics, 1.001 * limit), HasSubstr("Bodies/cube/Scheme: Time/Step is"));
  }
}

TEST(ExplicitScheme, IsStableAtTheStepThatItsRefusalNamesAndSettlesToStatics) {
  for (const Kinematics kinematics : {Kinematics::pseudo_rigid, Kinematics::finite_element}) {
    Model model = explicit_cube(kinematics, 1);
    model.materials["stone"] = {1000, 1e7, 0.3, 1e-4};
    model.groups[1].shape = BoxShape{{0.1, 0.1, 0.1}, {2, 2, 2}};
    const std::string message = refusal([&] { const Simulation simulation(model); });
    const std::string lead = "stable limit of ";
    ASSERT_THAT(message, HasSubstr(lead));
    model.time.step = std::stod(message.substr(message.find(lead) + lead.size()));
    Simulation simulation(model);
    EXPECT_NEAR(run_to(simulation, 0.5)[0].stress[2][2], -500, 0.5);
  }
}

}  // namespace
}  // namespace cairn::this_file
