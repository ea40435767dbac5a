#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "material/material_model.hpp"
#include "support/vectors.hpp"

namespace cairn::this_file {
namespace {

constexpr double modulus = 1000;

std::vector<std::unique_ptr<MaterialModel>> all_models() {
  std::vector<std::unique_ptr<MaterialModel>> models;
  for (const MaterialLaw law :
       {MaterialLaw::elastic, MaterialLaw::neo_hookean, MaterialLaw::plastic}) {
    for (const StrainMeasure measure : {StrainMeasure::small, StrainMeasure::large}) {
      for (const double poisson_ratio : {0.3, 0.48}) {
        models.push_back(material_model({.young_modulus = modulus,
                                         .poisson_ratio = poisson_ratio,
                                         .thermal_expansion = 0.01,
                                         .yield_stress = 40,
                                         .hardening_modulus = 70,
                                         .model = law},
                                        measure));
      }
    }
  }
  return models;
}

PointStrain any_strain(Random& random, double size) {
  const Mat3 strain = size * symmetric_part({random.vector(), random.vector(), random.vector()});
  return {strain, trace(strain) + 0.1 * size * random.between(-1, 1), size * random.between(-9, 9)};
}

/// With that much added to one entry of its Mandel form.
PointStrain changed(PointStrain strain, int entry, double change) {
  if (entry == dilatation_entry) {
    strain.dilatation += change;
  } else {
    const auto [i, j] = mandel_axes[entry];
    strain.strain[i][j] += mandel_weight(entry) * change;
    strain.strain[j][i] += mandel_weight(entry) * change;
  }
  return strain;
}

void expect_derivatives(const MaterialModel& model, const PointStrain& strain,
                        const MaterialHistory& history) {
  constexpr double change = 1e-6;
  const auto stress_of = [](const MaterialResponse& r) { return mandel(r.stress, r.mean_stress); };
  const auto slope = [](const MaterialResponse& more, const MaterialResponse& less) {
    return (more.energy + more.plastic_work - less.energy - less.plastic_work) / (2 * change);
  };
  MaterialTangent tangent;
  const MaterialResponse response = model.respond(strain, history, &tangent);
  for (int j = 0; j < mandel_size; ++j) {
    const MaterialResponse more = model.respond(changed(strain, j, change), history, nullptr);
    const MaterialResponse less = model.respond(changed(strain, j, -change), history, nullptr);
    EXPECT_NEAR(stress_of(response)[j], slope(more, less), 1e-7 * modulus);
    for (int i = 0; i < mandel_size; ++i) {
      EXPECT_NEAR(tangent.moduli[i][j], (stress_of(more)[i] - stress_of(less)[i]) / (2 * change),
                  1e-6 * modulus);
    }
  }
  const auto warmed = [&](double by) {
    return model.respond({strain.strain, strain.dilatation, strain.temperature + by}, history,
                         nullptr);
  };
  EXPECT_NEAR(response.heat_force, slope(warmed(change), warmed(-change)), 1e-7 * modulus);
}

TEST(MaterialModels, StressAndTangentAreTheDerivativesOfTheEnergyAlongAnyPath) {
  Random random(1);
  for (const auto& model : all_models()) {
    MaterialHistory history;
    for (const double size : {0.005, 0.15, 0.1, 0.01, 0.15}) {
      const PointStrain strain = any_strain(random, size);
      expect_derivatives(*model, strain, history);
      history = model->respond(strain, history, nullptr).history;
    }
  }
}

TEST(MaterialModels, TangentHoldsWhereTheStretchesAreEqual) {
  for (const auto& model : all_models()) {
    expect_derivatives(*model, {}, {});
    expect_derivatives(*model, {Mat3::diagonal(Vec3{0.2, -0.07, -0.07}), 0.02}, {});
  }
}

TEST(MaterialModels, TangentWithoutItsStressIsSemidefinite) {
  Random random(2);
  for (const auto& model : all_models()) {
    for (int sample = 0; sample < 50; ++sample) {
      MaterialTangent tangent{.stress_weight = 0};
      (void)model->respond(any_strain(random, 0.15), {}, &tangent);
      const PointStrain way = any_strain(random, 1);
      const MandelVector v = mandel(way.strain, way.dilatation);
      double stiffness = 0;
      for (int i = 0; i < mandel_size; ++i) {
        for (int j = 0; j < mandel_size; ++j) stiffness += v[i] * tangent.moduli[i][j] * v[j];
      }
      EXPECT_GE(stiffness, 0);
    }
  }
}

TEST(MaterialModels, StateThatIsKeptNeitherFlowsFurtherNorChangesItsStress) {
  Random random(3);
  for (const auto& model : all_models()) {
    const PointStrain strain = any_strain(random, 0.15);
    const MaterialResponse first = model->respond(strain, {}, nullptr);
    const MaterialResponse again = model->respond(strain, first.history, nullptr);
    EXPECT_EQ(again.plastic_work, 0);
    for (int i = 0; i < 3; ++i) EXPECT_TRUE(is_near(again.stress[i], first.stress[i], 1e-9));
  }
}

}  // namespace
}  // namespace cairn::this_file
