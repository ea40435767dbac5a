#include <gtest/gtest.h>
#include <omp.h>

#include "core/error.hpp"
#include "dynamics/scenes.hpp"

namespace cairn::this_file {
namespace {

/// Flush cubes on a shaken table, in units in which a metre and a kilogram have these values.
Model shaken_stack(double metre, double kilogram, const std::array<int, 3>& count) {
  Model model = empty_world();
  model.gravity = metre * model.gravity;
  model.materials["stone"].density *= kilogram / (metre * metre * metre);
  model.materials["stone"].young_modulus *= kilogram / metre;
  model.signals["shake"] = {SineWave{0.15 * metre, 4}};
  const Vec3 size = metre * Vec3{0.1, 0.1, 0.1};
  model.groups = {plane("table"), cube("stack", {0, 0, 0.051 * metre})};
  model.groups[0].motion = {.direction = {1, 0.5, 0}, .velocity = "shake"};
  model.groups[1].shape = BoxShape{size, {2, 2, 2}};
  model.groups[1].array = {count, 1.01 * size};
  return model;
}

TEST(Invariants, SpinningCubeKeepsItsMomentaAndItsShape) {
  for (const double damping : {0.0, 5e-4}) {
    Model model = empty_world();
    model.gravity = {};
    model.materials["stone"].damping = damping;
    model.groups = {cube("cube", {})};
    model.groups[0].velocity = {0.3, -0.2, 0.1};
    model.groups[0].angular_velocity = 10 * normalized({1, 2, 3});
    Simulation simulation(model);
    const BodyState body = run_to(simulation, 10)[0];
    EXPECT_TRUE(is_near(body.velocity, {0.3, -0.2, 0.1}, 1e-12));
    const Vec3 spin = model.groups[0].angular_velocity / 600;  // I = m a² / 6
    EXPECT_TRUE(is_near(body.angular_momentum, spin, 0.01 * norm(spin)));

    // The centrifugal strain is ρ ω² a² / E at the most, which is 1e-6.
    const Fields fields = simulation.fields();
    for (std::size_t i = 0; i < fields.mesh.nodes.size(); ++i) {
      const Vec3 start = fields.mesh.nodes[i] - fields.displacement[i];
      EXPECT_NEAR(norm(fields.mesh.nodes[i] - body.centre), norm(start), 1e-7);
    }
  }
}

TEST(Invariants, StiffAndSlenderBodiesTumbleWithoutGainingEnergy) {
  for (const Vec3& size : {Vec3{0.1, 0.1, 0.1}, Vec3{0.2, 0.1, 0.05}, Vec3{0.3, 0.01, 0.01}}) {
    Model model = empty_world();
    model.gravity = {};
    model.time.step = 5e-3;
    model.materials["stone"] = {7800, 2e11, 0.3, 0};
    model.groups = {cube("body", {})};
    model.groups[0].shape = BoxShape{size, {2, 2, 2}};
    model.groups[0].angular_velocity = {10, 30, 5};
    Simulation simulation(model);
    const double energy = total(simulation.energies());
    simulation.run_until(10);
    // The centrifugal load does a little work on the deformation.
    EXPECT_NEAR(total(simulation.energies()) / energy, 1, 1e-4) << size;
  }
}

TEST(Invariants, AFreeRodPrecessesAsEulersEquationsSay) {
  Model model = empty_world();
  model.gravity = {};
  model.groups = {cube("rod", {})};
  model.groups[0].shape = BoxShape{{0.1, 0.1, 0.3}};
  model.groups[0].angular_velocity = {2, 0, 10};
  Simulation simulation(model);
  const BodyState rod = run_to(simulation, 1)[0];
  // The rod's axis turns about L at |L| / I₁, and here I₃ = I₁ / 5.
  const Vec3 precession{2, 0, 2};
  const Vec3 axis = rotation_matrix(precession) * Vec3{0, 0, 1};
  EXPECT_TRUE(is_near(rod.angular_velocity, precession + 8 * axis, 1e-4));
}

TEST(Invariants, SpinStretchesABodyByItsCentrifugalStress) {
  Model model = empty_world();
  model.gravity = {};
  model.groups = {cube("cube", {})};
  model.groups[0].angular_velocity = {0, 0, 10};
  Simulation simulation(model);
  // Signorini's mean stress: ∫ σ = ∫ ρ ω² x ⊗ x across the axis, so σxx = ρ ω² a² / 12.
  const Mat3 stress = run_to(simulation, 1)[0].stress;
  EXPECT_NEAR(stress[0][0], 1000 * 100 * 0.01 / 12, 1);
  EXPECT_NEAR(stress[2][2], 0, 1);
}

TEST(Invariants, CollisionsKeepBothMomentaAndGainNoEnergy) {
  Random random(1);
  for (int trial = 0; trial < 6; ++trial) {
    Model model = empty_world();
    model.gravity = {};
    for (int b = 0; b < 3; ++b) {
      Group group = cube("cube " + std::to_string(b), {0.18 * (b - 1), 0, 0}, 1 + (b + trial) % 3);
      group.rotation = 90 * random.vector();
      group.velocity = Vec3{1.0 - b, 0, 0} + 0.1 * random.vector();
      group.angular_velocity = 3 * random.vector();
      model.groups.push_back(group);
    }
    Simulation simulation(model);
    const double energy = total(simulation.energies());
    const auto before = all_bodies(simulation);
    const auto after = run_to(simulation, 0.15);
    Vec3 momentum_change;
    Vec3 angular_change;
    for (int b = 0; b < 3; ++b) {
      momentum_change += after[b].velocity - before[b].velocity;
      angular_change += after[b].angular_momentum + cross(after[b].centre, after[b].velocity) -
                        before[b].angular_momentum - cross(before[b].centre, before[b].velocity);
    }
    EXPECT_TRUE(is_near(momentum_change, {}, 1e-13));
    // Friction acts across a gap of up to one step's travel: μ · 1e-3 m · 1 N s.
    EXPECT_TRUE(is_near(angular_change, {}, 3e-4));
    EXPECT_LT(total(simulation.energies()), 0.9 * energy);
    EXPECT_LT(simulation.statistics().penetration_max, 2e-4);
  }
}

TEST(Invariants, MillimetresAndTonnesGiveTheMotionOfMetresAndKilograms) {
  Simulation si(shaken_stack(1, 1, {2, 1, 2}));
  Simulation scaled(shaken_stack(1e3, 1e-3, {2, 1, 2}));
  const auto expected = run_to(si, 0.25);
  const auto found = run_to(scaled, 0.25);
  for (std::size_t b = 0; b < expected.size(); ++b) {
    EXPECT_TRUE(is_near(found[b].centre / 1e3, expected[b].centre, 1e-6));
  }
  EXPECT_NEAR(scaled.statistics().iterations_mean / si.statistics().iterations_mean, 1, 0.2);
}

TEST(Invariants, ARunRepeatsToTheBitOnAnyCountOfThreads) {
  const Model model = shaken_stack(1, 1, {6, 6, 4});  // large enough for each threaded loop
  const int usual = omp_get_max_threads();
  std::vector<std::vector<BodyState>> runs;
  for (const int threads : {1, 2}) {
    omp_set_num_threads(threads);
    Simulation simulation(model);
    runs.push_back(run_to(simulation, 0.02));
  }
  omp_set_num_threads(usual);
  for (std::size_t b = 0; b < runs[0].size(); ++b) {
    EXPECT_EQ(runs[0][b].centre, runs[1][b].centre);
    EXPECT_EQ(runs[0][b].velocity, runs[1][b].velocity);
  }
}

TEST(Reporting, StepsThatDoNotConvergeAreCounted) {
  Model model = three_cubes();
  model.solver = {.tolerance = 1e-30, .maximum_iterations = 1};
  Simulation simulation(model);
  EXPECT_FALSE(simulation.step().converged);
  simulation.run_until(5 * model.time.step);
  EXPECT_EQ(simulation.statistics().unconverged_steps, 5);
  EXPECT_EQ(simulation.statistics().fallback_steps, 5);
}

TEST(Reporting, MotionThatOverflowsStopsTheRun) {
  Model model = three_cubes();
  model.groups[1].kinematics = Kinematics::rigid;  // a matrix for such a step has no factors
  model.gravity = {0, 0, 1e50};
  model.time = {1e50, 1e50};
  Simulation simulation(model);
  EXPECT_THROW(simulation.run_until(1e53), RunError);
}

}  // namespace
}  // namespace cairn::this_file
