#include <cmath>

#include "material/material_model.hpp"

namespace cairn {
namespace {

/// With C = I + 2 E, J = √det C, and the ratio of volumes V = exp ϑ over that of free expansion,
///
///   W = G (J^(−2/3) tr C − 3) / 2 + κ (V² − 1 − 2 ln V) / 4 + κ_p (ln J − ϑ)² / 2
///
/// The last term is zero where an element is strained evenly.
class NeoHookeanModel final : public MaterialModel {
 public:
  using MaterialModel::MaterialModel;

  MaterialResponse respond(const PointStrain& now, const MaterialHistory& /*before*/,
                           MaterialTangent* tangent) const override {
    // All is written in E, so that a small strain keeps its digits.
    const Mat3& e = now.strain;
    const double log_volume =
        std::log1p(2 * trace(e) + 4 * trace(cofactors(e)) + 8 * determinant(e)) / 2;
    const double shrinking = std::expm1(-2 * log_volume / 3);
    const double modulus = shear_modulus * (1 + shrinking);
    const Mat3 inverse_c = inverse(Mat3::identity() + 2 * e);
    const Mat3 shearing = 2 * modulus * symmetric_part(inverse_c * deviator(e));

    const double excess = log_volume - now.dilatation;
    const double own_stress = point_bulk_modulus * excess;
    const Swelling heat = free_dilatation(now.temperature);
    const double swelling = now.dilatation - heat.value;
    const double growth = std::expm1(2 * swelling);  // V² − 1
    const double mean_stress = bulk_modulus / 2 * growth;

    if (tangent != nullptr) {
      auto& [weight, moduli] = *tangent;
      const double stiffness = 2 * modulus * (1 + 2 * trace(e) / 3);
      const MandelVector volume = mandel(inverse_c);
      const MandelVector difference = mandel(inverse_c, -1);
      add_congruence(stiffness - 2 * weight * own_stress, inverse_c, moduli);
      add_outer(-stiffness / 3, volume, volume, moduli);
      add_outer(-2 * weight / 3, mandel(shearing), volume, moduli);
      add_outer(-2 * weight / 3, volume, mandel(shearing), moduli);
      add_outer(point_bulk_modulus, difference, difference, moduli);
      moduli[dilatation_entry][dilatation_entry] += bulk_modulus * (1 + growth);
    }
    return {.stress = shearing + own_stress * inverse_c,
            .mean_stress = mean_stress - own_stress,
            .heat_force = -mean_stress * heat.slope,
            .energy = 1.5 * shear_modulus * shrinking + modulus * trace(e) +
                      bulk_modulus / 4 * (growth - 2 * swelling) + own_stress * excess / 2};
  }
};

}  // namespace

std::unique_ptr<MaterialModel> neo_hookean_model(const Material& material) {
  return std::make_unique<NeoHookeanModel>(material, StrainMeasure::large);
}

}  // namespace cairn
