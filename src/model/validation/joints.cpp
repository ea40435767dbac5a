#include "model/validation/checks.hpp"

#include <fmt/format.h>

#include <set>

#include "core/error.hpp"
#include "core/names.hpp"
#include "model/size_limits.hpp"
#include "model/validation/values.hpp"

namespace cairn {
namespace {

void check_joined_groups(const std::string& path, const Joint& joint, const GroupsByName& groups) {
  if (joint.groups.empty() || joint.groups.size() > 2) {
    throw InputError(path, fmt::format("it has {} names", joint.groups.size()),
                     "Name two groups, or one to join it to the ground");
  }
  bool moves = false;
  for (const std::string& name : joint.groups) {
    const Group& group = *require_entry(path, name, groups, "Bodies");
    moves = moves || group.kinematics != Kinematics::obstacle;
    if (group.pour) {
      throw InputError(path,
                       "the bodies of " + in_quotes(name) + " are poured, so they have no place",
                       "Place them by Position, an Array or Placements");
    }
    if (group.until) {
      throw InputError(path, "the obstacle " + in_quotes(name) + " goes away, and a joint cannot",
                       "Remove its Until, or join the body to something else");
    }
  }
  if (!moves) throw InputError(path, "it joins no moving body", "Name a group that is no obstacle");
}

void check_joint(const std::string& path, const Joint& joint, const GroupsByName& groups) {
  check_joined_groups(path + "/Groups", joint, groups);
  if (has_two_points(joint.type) && norm(joint.other_point - joint.point) == 0) {
    throw InputError(path + "/Other Point", "it is at Point, so the link has no length",
                     "Move it, or use the Type Ball");
  }
  const bool needs_stiffness =
      joint.type == JointType::spring || joint.pretension != 0 || joint.damping != 0;
  if (needs_stiffness && joint.stiffness == 0) {
    throw InputError(path + "/Stiffness", "it is missing",
                     "Add it, as a Spring, a Pretension and a Damping need it");
  }
}

}  // namespace

void validate_joints(const Model& model) {
  const GroupsByName groups = groups_by_name(model);
  std::set<std::string> names;
  double count = 0;
  for (const Joint& joint : model.joints) {
    const std::string path = require_new_name("Joints", joint.name, names);
    check_joint(path, joint, groups);
    count += validate_array(path + "/Array", joint.array);
    require_few(path, count, max_joints, "joints",
                "Use fewer, or bond the bodies by Contact/Cohesion");
  }
}

}  // namespace cairn
