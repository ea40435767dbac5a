#include "model/group_materials.hpp"

#include <algorithm>

namespace cairn {
namespace {

bool has_law(const Model& model, const Group& group, MaterialLaw law) {
  return std::ranges::any_of(material_names(group), [&](const std::string& name) {
    return model.materials.at(name).model == law;
  });
}

}  // namespace

std::vector<std::string> material_names(const Group& group) {
  std::vector<std::string> names;
  if (!group.material.empty()) names.push_back(group.material);
  for (const auto& [block, name] : group.block_materials) names.push_back(name);
  return names;
}

bool refactorises(const Model& model, const Group& group) {
  return formulation_of(model, group) == Formulation::total_lagrangian ||
         has_law(model, group, MaterialLaw::plastic);
}

Formulation formulation_of(const Model& model, const Group& group) {
  return has_law(model, group, MaterialLaw::neo_hookean) ? Formulation::total_lagrangian
                                                         : group.formulation;
}

}  // namespace cairn
