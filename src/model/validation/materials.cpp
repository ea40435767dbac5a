#include "model/validation/checks.hpp"

#include <fmt/format.h>

#include <map>

#include "core/error.hpp"
#include "core/names.hpp"
#include "mesh/label_text.hpp"
#include "model/validation/values.hpp"

namespace cairn {
namespace {

void check_material(const std::string& path, const std::string& name, const Group& group,
                    const Model& model) {
  const Material& material = require_entry(path, name, model.materials, "Materials");
  if (!is_deformable(group.kinematics)) return;
  if (material.young_modulus == 0) {
    throw InputError(
        "Materials/" + name + "/Young Modulus",
        fmt::format("0 is not positive, and the bodies of {} deform", in_quotes(group.name)),
        "Give a number above 0, or set their Kinematics to Rigid");
  }
  if (material.model == MaterialLaw::plastic && material.yield_stress >= material.young_modulus) {
    throw InputError("Materials/" + name + "/Yield Stress",
                     fmt::format("{} is not below the Young Modulus of {}", material.yield_stress,
                                 material.young_modulus),
                     "Give both in one unit");
  }
  if (material.model != MaterialLaw::elastic && group.scheme == Scheme::fully_explicit) {
    throw InputError(
        "Bodies/" + group.name + "/Scheme",
        fmt::format("an explicit body must be Elastic, and {} is not", in_quotes(name)),
        "Use the Linearly Implicit scheme");
  }
}

const Mesh& require_blocks(const std::string& path, const Group& group) {
  if (group.kinematics == Kinematics::pseudo_rigid) {
    throw InputError(path, "a pseudo-rigid body has one strain, and so one material",
                     "Give a Material in its place, or set Kinematics to Finite Element or Rigid");
  }
  if (const auto* shape = std::get_if<MeshShape>(&group.shape)) return *shape->mesh;
  throw InputError(path, "only a Mesh has blocks", "Give a Material in its place");
}

void check_block_materials(const std::string& group_path, const Group& group, const Model& model) {
  const std::string list = group_path + "/Block Materials";
  const Mesh& mesh = require_blocks(list, group);
  std::map<int, std::string> entry_of_block;
  for (const auto& [key, material] : group.block_materials) {
    const std::string path = fmt::format("{}/{}", list, key);
    const auto block = find_block(mesh, key);
    if (!block) refuse_label(path, key, mesh.blocks, "block", "Give a Material in its place");
    require_unambiguous(path, key, mesh.blocks, "block");
    const auto [earlier, is_new] = entry_of_block.emplace(*block, key);
    if (!is_new) {
      throw InputError(path, fmt::format("{} names the same block", in_quotes(earlier->second)),
                       "Remove one of them");
    }
    check_material(path, material, group, model);
  }
  if (!group.material.empty()) return;
  for (const Element& element : mesh.elements) {
    if (entry_of_block.contains(element.block)) continue;
    throw InputError(list, label_text("block", mesh.blocks[element.block]) + " has no material",
                     "Add it here, or give the group a Material for the other blocks");
  }
}

}  // namespace

void validate_materials(const std::string& path, const Group& group, const Model& model) {
  const bool by_block = !group.block_materials.empty();
  if (group.kinematics == Kinematics::obstacle) {
    if (by_block || (!group.material.empty() && !model.contact.has_hertz_law())) {
      throw InputError(path + (by_block ? "/Block Materials" : "/Material"),
                       "an obstacle has no material, but for one under Hertz's law", "Remove it");
    }
    if (!group.material.empty()) check_material(path + "/Material", group.material, group, model);
    return;
  }
  if (group.material.empty() && !by_block) {
    throw InputError(path + "/Material", "it is missing",
                     "Add it, as it is needed where Kinematics is not Obstacle");
  }
  if (!group.material.empty()) check_material(path + "/Material", group.material, group, model);
  if (by_block) check_block_materials(path, group, model);
}

}  // namespace cairn
