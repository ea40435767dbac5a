#include "material/material_model.hpp"

namespace cairn {
namespace {

/// Hooke's law, which at large strain is Saint Venant and Kirchhoff's. Beyond the free expansion,
///
///   W = G ‖dev E‖² + κ_p (tr E)² / 2 + (κ − κ_p) ϑ² / 2
class ElasticModel final : public MaterialModel {
 public:
  using MaterialModel::MaterialModel;

  MaterialResponse respond(const PointStrain& now, const MaterialHistory& /*before*/,
                           MaterialTangent* tangent) const override {
    const Swelling own_heat = free_trace(now.temperature);
    const Swelling mean_heat = free_dilatation(now.temperature);
    const Mat3 distortion = deviator(now.strain);
    const double own = trace(now.strain) - own_heat.value;
    const double mean = now.dilatation - mean_heat.value;
    const double own_stress = point_bulk_modulus * own;
    const double mean_stress = (bulk_modulus - point_bulk_modulus) * mean;
    if (tangent != nullptr) {
      const MandelVector unit = mandel(Mat3::identity());
      add_congruence(2 * shear_modulus, Mat3::identity(), tangent->moduli);
      add_outer(point_bulk_modulus - 2 * shear_modulus / 3, unit, unit, tangent->moduli);
      tangent->moduli[dilatation_entry][dilatation_entry] += bulk_modulus - point_bulk_modulus;
    }
    return {.stress = 2 * shear_modulus * distortion + Mat3::diagonal(own_stress),
            .mean_stress = mean_stress,
            .heat_force = -own_stress * own_heat.slope - mean_stress * mean_heat.slope,
            .energy = shear_modulus * contraction(distortion, distortion) +
                      (own_stress * own + mean_stress * mean) / 2};
  }
};

}  // namespace

std::unique_ptr<MaterialModel> elastic_model(const Material& material, StrainMeasure measure) {
  return std::make_unique<ElasticModel>(material, measure);
}

}  // namespace cairn
