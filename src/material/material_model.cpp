#include "material/material_model.hpp"

#include <cmath>

namespace cairn {

MaterialModel::Swelling MaterialModel::free_dilatation(double temperature) const {
  const double strain = expansion_ * temperature;
  if (measure == StrainMeasure::small) return {3 * strain, 3 * expansion_};
  return {3 * std::log1p(strain), 3 * expansion_ / (1 + strain)};
}

MaterialModel::Swelling MaterialModel::free_trace(double temperature) const {
  if (measure == StrainMeasure::small) return free_dilatation(temperature);
  const double strain = expansion_ * temperature;
  return {3 * strain * (1 + strain / 2), 3 * expansion_ * (1 + strain)};
}

std::unique_ptr<MaterialModel> material_model(const Material& material, StrainMeasure measure) {
  if (material.model == MaterialLaw::plastic) return plastic_model(material, measure);
  if (material.model == MaterialLaw::neo_hookean && measure == StrainMeasure::large)
    return neo_hookean_model(material);
  return elastic_model(material, measure);
}

}  // namespace cairn
