#include <gtest/gtest.h>
#include <omp.h>

#include "loaded_scenes.hpp"

namespace cairn::this_file {
namespace {

Model lagrangian_block() {
  Model model = calm_block();
  model.groups[0].formulation = Formulation::total_lagrangian;
  return model;
}

/// ∫ ρ v and ∫ ρ x × v from the nodes of hexahedra that started as equal bricks along the axes.
/// Their mass matrix is the product of (2 1; 1 2) / 6 along each.
std::array<Vec3, 2> momenta(const Simulation& simulation, double element_mass) {
  const Fields fields = simulation.fields();
  std::array<Vec3, 2> sums;
  const auto start = [&](int node) { return fields.mesh.nodes[node] - fields.displacement[node]; };
  for (const Element& element : fields.mesh.elements) {
    for (const int i : element) {
      for (const int j : element) {
        double mass = element_mass;
        for (const double apart : (start(i) - start(j)).components) {
          mass /= std::abs(apart) < 1e-9 ? 3 : 6;
        }
        sums[0] += mass * fields.velocity[j];
        sums[1] += mass * cross(fields.mesh.nodes[i], fields.velocity[j]);
      }
    }
  }
  Communicator().sum_each(flat(sums));
  return sums;
}

struct Tumbler {
  double young_modulus;
  double time_step;
  Scheme scheme;
  double min_strain_energy;  ///< at its peak, as a share of the whole
  double energy_tolerance;
};

class SpinningBody : public testing::TestWithParam<Tumbler> {};

TEST_P(SpinningBody, KeepsItsMomentaAndEnergy) {
  const Tumbler& tumbler = GetParam();
  Model model = lagrangian_block();
  model.time.step = tumbler.time_step;
  model.materials["stone"] = {1000, tumbler.young_modulus, 0.25, 0};
  model.groups[0].shape = BoxShape{{0.4, 0.1, 0.05}, {4, 1, 1}};
  model.groups[0].scheme = tumbler.scheme;
  model.groups[0].velocity = {1, 0, 0};
  model.groups[0].angular_velocity = {10, 40, 20};
  Simulation simulation(model);

  const Vec3 inertia = 2.0 / 12 * Vec3{0.01 + 0.0025, 0.16 + 0.0025, 0.16 + 0.01};
  const Vec3 angular_momentum = Mat3::diagonal(inertia) * Vec3{10, 40, 20};
  const double energy = 1 + dot(angular_momentum, {10, 40, 20}) / 2;
  double strain_energy = 0;
  double error = 0;
  for (int step = 0; step < 1000; ++step) {
    simulation.step();
    const Energies now = simulation.energies();
    strain_energy = std::max(strain_energy, now.strain);
    error = std::max(error, std::abs(total(now) / energy - 1));
  }
  RecordProperty("energy_error_ppm", std::to_string(1e6 * error));
  EXPECT_LE(error, tumbler.energy_tolerance);
  EXPECT_GE(strain_energy, tumbler.min_strain_energy * energy);
  const auto [linear, angular] = momenta(simulation, 0.5);
  EXPECT_LE(norm(linear - Vec3{2, 0, 0}), 1e-12);
  EXPECT_LE(norm(angular - angular_momentum), 1e-11);
}

// The scheme is of second order, so the error is about (ω h)² of the strain energy, with the
// frequency ω of the stretching if the step resolves it.
INSTANTIATE_TEST_SUITE_P(TotalLagrangian, SpinningBody,
                         testing::Values(Tumbler{1e11, 1e-3, Scheme::linearly_implicit, 0, 1e-6},
                                         Tumbler{1e6, 2e-4, Scheme::linearly_implicit, 0.02, 1e-4},
                                         Tumbler{1e6, 1e-4, Scheme::fully_explicit, 0.02, 1e-4}));

TEST(TotalLagrangian, APressureFollowsItsFaceAtALargeStrain) {
  for (const bool is_held : {true, false}) {
    const double p = 8e7;
    Model model = lagrangian_block();
    model.time.step = 2e-5;
    model.groups[0].shape = BoxShape{{0.1, 0.1, 0.1}};
    model.signals["ramp"] = {TableWave{{0, 0.002}, {0, 1}}};
    model.loads = {pressure("zmax", p, "ramp"),
                   is_held ? fixed("zmin", "z") : pressure("zmin", p, "ramp")};
    Simulation simulation(model);
    simulation.run_until(0.01);

    // With S = E (λ² − 1) / 2 along z, and the area a = 1 − ν (λ² − 1), σ = λ S / a.
    expect_uniform_stress(simulation, Mat3::diagonal({0, 0, -p}), 1e-8 * p);
    const double stretch = 1 + (mean_displacement(simulation, 2, 0.05)[2] -
                                mean_displacement(simulation, 2, -0.05)[2]) /
                                   0.1;
    const double strain = (stretch * stretch - 1) / 2;
    const double area = 1 - 0.5 * strain;
    EXPECT_NEAR(stretch * 1e9 * strain / area, -p, 1e-8 * p);
    EXPECT_NEAR(simulation.loads()[1].force[2], p * 0.01 * area, 1e-8 * p);
  }
}

TEST(TotalLagrangian, AnElementThatIsTurnedInsideOutEndsTheRun) {
  Model model = lagrangian_block();
  model.groups[0].shape = BoxShape{{0.1, 0.1, 0.1}};
  model.loads = {fixed("zmin"), moved("zmax", "xyz", {0, 0, -10})};
  expect_failure(model, "inside out");
}

TEST(TotalLagrangian, AStackCarriesItsWeight) {
  Model model = three_cubes();
  model.groups[1].formulation = Formulation::total_lagrangian;
  Simulation simulation(model);
  const std::vector<BodyState> cubes = run_to(simulation, 0.1);
  for (int i = 0; i < 3; ++i) {
    EXPECT_NEAR(cubes[i].stress[2][2], -1000 * scene_gravity * 0.1 * (2.5 - i), 1) << i;
  }
}

TEST(TotalLagrangian, PouringOtherBodiesLeavesAMotionAsItWas) {
  Model model = lagrangian_block();
  model.time.step = 5e-4;
  model.materials["stone"] = {1000, 1e6, 0.25, 0};
  model.groups[0].angular_velocity = {10, 40, 20};
  model.groups.push_back(model.groups[0]);
  model.groups[1].name = "held";
  model.groups[1].position = {0, 1, 0};
  model.loads = {fixed("zmin", "z")};
  model.loads[0].group = "held";
  Simulation alone(model);
  model.groups.push_back(ball("poured", {}));
  model.groups[2].pour = Pour{3, {1, 0, 0}, {1.12, 0.12, 0.12}};
  model.groups[2].velocity = {20, 0, 0};
  Simulation with_others(model);

  const std::vector<BodyState> expected = run_to(alone, 0.025);
  const std::vector<BodyState> found = run_to(with_others, 0.025);
  ASSERT_EQ(found.size(), 5);
  for (const int b : {0, 1}) {
    EXPECT_LE(norm(found[b].centre - expected[b].centre), 1e-12);
    EXPECT_LE(frobenius_norm(found[b].stress - expected[b].stress), 1e-6);
  }
}

TEST(TotalLagrangian, BodiesMoveAlikeToTheBitOnOneThreadAndOnTwo) {
  Model model = empty_world();
  model.gravity[0] = 1;
  model.groups = {plane("floor"), cube("stacks", {0, 0, 0.05})};
  model.groups[1].formulation = Formulation::total_lagrangian;
  model.groups[1].array = {{5, 5, 3}, {0.11, 0.11, 0.1}};
  const int usual = omp_get_max_threads();
  std::vector<std::vector<BodyState>> runs;
  for (const int threads : {1, 2}) {
    omp_set_num_threads(threads);
    Simulation simulation(model);
    runs.push_back(run_to(simulation, 0.004));
  }
  omp_set_num_threads(usual);
  for (std::size_t b = 0; b < runs[0].size(); ++b) {
    ASSERT_EQ(runs[0][b].velocity, runs[1][b].velocity) << b;
  }
}

}  // namespace
}  // namespace cairn::this_file
