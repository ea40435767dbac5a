#pragma once

#include "model/model.hpp"

namespace cairn {

using GroupsByName = std::map<std::string, const Group*>;
[[nodiscard]] GroupsByName groups_by_name(const Model& model);

/// Whether bodies of this kind have a stiffness.
inline bool is_deformable(Kinematics kinematics) {
  return kinematics == Kinematics::finite_element || kinematics == Kinematics::pseudo_rigid;
}

/// Of a group of moving bodies that is sound, with those that its Pour adds later.
[[nodiscard]] double body_count(const Group& group);

/// Checks each group, and the size of them all. The model's materials and signals must be sound.
void validate_groups(const Model& model);

}  // namespace cairn
