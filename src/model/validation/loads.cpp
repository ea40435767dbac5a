#include "model/validation/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/error.hpp"
#include "core/names.hpp"
#include "mesh/generators.hpp"
#include "model/group_materials.hpp"
#include "model/timeline.hpp"
#include "model/validation/values.hpp"

namespace cairn {
namespace {

bool is_support(const Load& load) {
  return load.type == LoadType::fixed || load.type == LoadType::velocity;
}

/// The mesh of the group. A box of one cell stands for any box, as the same sets meet.
std::shared_ptr<const Mesh> require_elements(const std::string& path, const Group& group) {
  if (group.kinematics != Kinematics::finite_element) {
    throw InputError(
        path, fmt::format("the bodies of {} have no nodes to hold or load", in_quotes(group.name)),
        group.kinematics == Kinematics::obstacle
            ? "Name a group whose Kinematics is Finite Element, or drive the obstacle by its Motion"
            : "Set their Kinematics to Finite Element, or give a Force without a set");
  }
  if (const auto* shape = std::get_if<MeshShape>(&group.shape)) return shape->mesh;
  return std::make_shared<const Mesh>(box_mesh({1, 1, 1}, {1, 1, 1}));
}

void check_kind_of_set(const std::string& path, const Load& load) {
  if (load.side_set.empty() && load.node_set.empty()) {
    throw InputError(path, "it has neither a Side Set nor a Node Set",
                     "Give the name or id of one");
  }
  if (!load.side_set.empty() && !load.node_set.empty()) {
    throw InputError(path + "/Node Set", "the load also has a Side Set", "Remove one of them");
  }
  if (load.type == LoadType::pressure && load.side_set.empty()) {
    throw InputError(path + "/Node Set", "a Pressure needs faces, and a node set has none",
                     "Give a Side Set, or set Type to Force");
  }
}

template <class Set>
void check_name(const std::string& path, const std::string& name, const Set* found,
                const std::vector<Set>& sets, const std::string& kind) {
  std::vector<Label> labels(sets.size());
  std::ranges::transform(sets, labels.begin(), &Set::label);
  if (found == nullptr)
    refuse_label(path, name, labels, kind, "The mesh has none, so export it with its sets");
  require_unambiguous(path, name, labels, kind);
}

std::vector<int> nodes_of_side_set(const std::string& path, const Load& load, const Mesh& mesh) {
  const SideSet* set = find_side_set(mesh, load.side_set);
  if (set == nullptr && find_node_set(mesh, load.side_set) != nullptr) {
    throw InputError(path, in_quotes(load.side_set) + " is a node set, not a side set",
                     load.type == LoadType::pressure
                         ? "Make a side set of its faces, as a Pressure needs one"
                         : "Give it as Node Set");
  }
  check_name(path, load.side_set, set, mesh.side_sets, "side set");
  std::vector<int> nodes;
  for (const Side& side : set->sides) {
    const ElementFace face = face_of(mesh.elements[side.element], side.face);
    for (int i = 0; i < face.node_count(); ++i) nodes.push_back(face.node(i));
  }
  return nodes;
}

std::vector<int> nodes_of_node_set(const std::string& path, const Load& load, const Mesh& mesh) {
  const NodeSet* set = find_node_set(mesh, load.node_set);
  if (set == nullptr && find_side_set(mesh, load.node_set) != nullptr) {
    throw InputError(path, in_quotes(load.node_set) + " is a side set, not a node set",
                     "Give it as Side Set");
  }
  check_name(path, load.node_set, set, mesh.node_sets, "node set");
  std::vector<bool> in_use(mesh.nodes.size());
  for (const Element& element : mesh.elements) {
    for (const int node : element) in_use[node] = true;
  }
  std::vector<int> nodes = set->nodes;
  std::erase_if(nodes, [&](int node) { return !in_use[node]; });
  return nodes;
}

/// The nodes that the load acts on, perhaps with repeats.
std::vector<int> require_set(const std::string& load_path, const Load& load, const Mesh& mesh) {
  check_kind_of_set(load_path, load);
  const bool on_sides = !load.side_set.empty();
  const std::string path = load_path + (on_sides ? "/Side Set" : "/Node Set");
  std::vector<int> nodes =
      on_sides ? nodes_of_side_set(path, load, mesh) : nodes_of_node_set(path, load, mesh);
  if (!nodes.empty()) return nodes;
  throw InputError(path,
                   fmt::format("the set {} is empty, or lies outside the blocks in use",
                               in_quotes(on_sides ? load.side_set : load.node_set)),
                   "Name another set, or add its blocks to the group's Blocks");
}

void check_components(const std::string& path, const Load& load) {
  if (!is_support(load) && load.components != Load{}.components) {
    throw InputError(path + "/Components", "it applies only where Type is Fixed or Velocity",
                     "Remove it");
  }
  if (load.components == std::array<bool, 3>{}) {
    throw InputError(path + "/Components", "the support holds nothing",
                     "Give some of x, y and z, as in xz");
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (load.components[axis] || load.vector[axis] == 0) continue;
    throw InputError(path + "/Vector",
                     fmt::format("it is {} along {}, which Components leaves free",
                                 load.vector[axis], "xyz"[axis]),
                     "Give 0 there, or add that axis to Components");
  }
}

void check_values(const std::string& path, const Load& load, const Model& model) {
  if (load.value != 0 && load.type != LoadType::pressure && load.type != LoadType::pretension &&
      load.type != LoadType::temperature) {
    throw InputError(path + "/Value",
                     "it applies only where Type is Pressure, Pretension or Temperature",
                     "Remove it");
  }
  if (load.vector != Vec3{} && (load.type == LoadType::fixed || load.type == LoadType::pressure ||
                                load.type == LoadType::temperature)) {
    throw InputError(path + "/Vector",
                     "it applies only where Type is Force, Velocity, Moment or Acceleration",
                     "Remove it");
  }
  if (load.point &&
      ((load.type != LoadType::force && load.type != LoadType::pretension) || load.has_set())) {
    throw InputError(path + "/Point", "it applies only to a Force without a set", "Remove it");
  }
  check_components(path, load);
  if (!load.signal.empty()) require_entry(path + "/Signal", load.signal, model.signals, "Signals");
  std::map<std::string, int> stages;
  for (const Stage& stage : model.stages) stages[stage.name] = 0;
  for (const std::string& name : load.stages)
    require_entry(path + "/Stages", name, stages, "Stages");
}

void check_pretension(const std::string& path, const Load& load, const Model& model,
                      std::set<std::string>& bolts) {
  if (load.has_set()) {
    throw InputError(path + (load.side_set.empty() ? "/Node Set" : "/Side Set"),
                     "a Pretension acts on a whole bolt",
                     "Remove the set. Point and Vector may give the section");
  }
  if (!(load.value > 0))
    throw InputError(path + "/Value", "a bolt's tension must be positive", "Give a force");
  if (stage_indices(model, load).empty()) {
    throw InputError(path, "a bolt is tightened only in a static stage, and it acts in none",
                     "Add one under Stages, and name it in the load's Stages");
  }
  if (!bolts.insert(load.group).second) {
    throw InputError(path + "/Group", "it has a Pretension already",
                     "Keep one, and change its force by a Signal");
  }
}

void check_temperature(const std::string& path, const Load& load, const Group& group,
                       const Model& model) {
  if (!is_deformable(group.kinematics)) {
    throw InputError(path + "/Group", "the bodies of " + in_quotes(group.name) + " cannot expand",
                     "Set their Kinematics to Finite Element or Pseudo-Rigid");
  }
  if (load.has_set()) {
    throw InputError(path + (load.side_set.empty() ? "/Node Set" : "/Side Set"),
                     "a Temperature acts on whole bodies", "Remove the set");
  }
  bool expands = false;
  for (const std::string& name : material_names(group)) {
    const double expansion = model.materials.at(name).thermal_expansion;
    expands = expands || expansion != 0;
    if (!load.signal.empty() || expansion * load.value > -1) continue;
    throw InputError(path + "/Value",
                     fmt::format("it would shrink {} by {:.3g} times its length", in_quotes(name),
                                 -expansion * load.value),
                     "Check the units of that material's Thermal Expansion");
  }
  if (!expands) {
    throw InputError(path, "no material of " + in_quotes(group.name) + " has a Thermal Expansion",
                     "Give it one, or remove the load");
  }
  if (group.scheme == Scheme::fully_explicit) {
    throw InputError("Bodies/" + group.name + "/Scheme",
                     "an explicit body cannot take a Temperature",
                     "Use the Linearly Implicit scheme");
  }
}

bool is_on_bodies(const Load& load) {
  return load.type == LoadType::moment || load.type == LoadType::acceleration ||
         (load.type == LoadType::force && !load.has_set());
}

void check_load_on_bodies(const std::string& path, const Load& load, const Group& group) {
  if (group.kinematics == Kinematics::obstacle) {
    throw InputError(path + "/Group",
                     in_quotes(group.name) + " is an obstacle, which no load moves",
                     "Name a group of moving bodies, or drive the obstacle by its Motion");
  }
  if (load.has_set()) {
    throw InputError(path + (load.side_set.empty() ? "/Node Set" : "/Side Set"),
                     "a Moment or an Acceleration acts on whole bodies",
                     "Remove the set, or use a Force or a Pressure");
  }
  if (load.point && (group.pour || group.placements)) {
    throw InputError(path + "/Point",
                     "the group's bodies are poured or have Placements, so they have no one place",
                     "Remove it, or place them with Position and an Array");
  }
}

/// The supports that hold each node of a group along each axis.
using Holders = std::map<int, std::array<std::set<const Load*>, 3>>;

bool act_together(const Load& a, const Load& b) {
  return a.stages.empty() || b.stages.empty() ||
         std::ranges::find_first_of(a.stages, b.stages) != a.stages.end();
}

bool move_alike(const Load& a, const Load& b, int axis) {
  return a.vector[axis] == b.vector[axis] && (a.vector[axis] == 0 || a.signal == b.signal);
}

void add_support(const std::string& path, const Load& load, const std::vector<int>& nodes,
                 Holders& holders) {
  for (const int node : nodes) {
    for (int axis = 0; axis < 3; ++axis) {
      if (!load.components[axis]) continue;
      std::set<const Load*>& earlier = holders[node][axis];
      earlier.insert(&load);
      const auto holder = std::ranges::find_if(earlier, [&](const Load* other) {
        return act_together(*other, load) && !move_alike(*other, load, axis);
      });
      if (holder == earlier.end()) continue;
      throw InputError(
          path,
          fmt::format("it shares nodes with {}, which gives them another velocity along {}",
                      in_quotes((*holder)->name), "xyz"[axis]),
          "Use sets that do not meet, or leave that axis out of the Components of one");
    }
  }
}

}  // namespace

void validate_loads(const Model& model) {
  if (!model.gravity_signal.empty())
    require_entry("Gravity Signal", model.gravity_signal, model.signals, "Signals");
  const GroupsByName groups = groups_by_name(model);
  std::set<std::string> names;
  std::set<std::string> bolts;
  std::map<std::string, Holders> holders;
  for (const Load& load : model.loads) {
    const std::string path = require_new_name("Loads", load.name, names, "loads");
    const Group& group = *require_entry(path + "/Group", load.group, groups, "Bodies");
    if (load.type == LoadType::temperature) {
      check_values(path, load, model);
      check_temperature(path, load, group, model);
      continue;
    }
    if (is_on_bodies(load)) {
      check_load_on_bodies(path, load, group);
      check_values(path, load, model);
      continue;
    }
    const auto mesh = require_elements(path + "/Group", group);
    if (load.type == LoadType::pretension) {
      check_values(path, load, model);
      check_pretension(path, load, model, bolts);
      check_load_on_bodies(path, load, group);
      continue;
    }
    const std::vector<int> nodes = require_set(path, load, *mesh);
    check_values(path, load, model);
    if (is_support(load)) add_support(path, load, nodes, holders[load.group]);
  }
}

}  // namespace cairn
