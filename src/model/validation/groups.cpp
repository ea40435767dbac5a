#include "model/validation/checks.hpp"

#include <set>

#include "core/error.hpp"
#include "mesh/topology.hpp"
#include "model/size_limits.hpp"
#include "model/validation/values.hpp"

namespace cairn {
namespace {

void check_obstacle(const std::string& path, const Group& group) {
  if (group.velocity != Vec3{} || group.angular_velocity != Vec3{}) {
    throw InputError(path + (group.velocity != Vec3{} ? "/Velocity" : "/Angular Velocity"),
                     "an obstacle has no initial velocity", "Drive it by a signal, in Motion");
  }
}

void check_moving_group(const std::string& path, const Group& group) {
  if (group.until) {
    throw InputError(path + "/Until", "only an obstacle goes away", "Remove bodies with a Sink");
  }
}

void check_scheme(const std::string& path, const Group& group) {
  if (is_deformable(group.kinematics) || group.scheme == Group{}.scheme) return;
  throw InputError(path + "/Scheme", "only deformable bodies have a choice of scheme", "Remove it");
}

void check_formulation(const std::string& path, const Group& group) {
  if (group.kinematics == Kinematics::finite_element || group.formulation == Group{}.formulation)
    return;
  throw InputError(path + "/Formulation", "only finite-element bodies have a choice of formulation",
                   "Remove it");
}

/// Doubles, so that products cannot overflow.
struct ModelSize {
  double bodies = 0;
  double nodes = 0;
  double planes = 0;
  double bounded_obstacles = 0;
  double obstacle_nodes = 0;
};

double piece_count(const Shape& shape) {
  const auto* mesh = std::get_if<MeshShape>(&shape);
  return mesh != nullptr ? static_cast<double>(connected_pieces(*mesh->mesh).size()) : 1;
}

/// A Pour counts bodies, and takes the pieces of a mesh in turn.
double bodies_in(const Group& group, double copies, double pieces) {
  if (group.pour) return copies;
  return copies * (group.placements ? static_cast<double>(group.placements->size()) : pieces);
}

/// `nodes` are those of one copy of the group's shape.
void add_group(const Group& group, double nodes, double copies, ModelSize& size) {
  constexpr double nodes_without_elements = 4;  // a centre and three axes
  if (std::holds_alternative<PlaneShape>(group.shape)) {
    size.planes += copies;
  } else if (group.kinematics == Kinematics::obstacle) {
    size.bounded_obstacles += copies;
    size.obstacle_nodes += copies * nodes;
  } else {
    const double pieces = piece_count(group.shape);
    const double bodies = bodies_in(group, copies, pieces);
    size.bodies += bodies;
    size.nodes += group.kinematics == Kinematics::finite_element ? bodies / pieces * nodes
                                                                 : bodies * nodes_without_elements;
  }
}

void check_size(const std::string& path, const ModelSize& size) {
  const char* const remedy = "Use fewer copies, or a coarser mesh";
  require_few(path, size.nodes, max_nodes, "nodes, counting 4 for a rigid or pseudo-rigid body",
              remedy);
  require_few(path, size.planes, max_planes, "planes", remedy);
  require_few(path, size.bounded_obstacles, max_bounded_obstacles, "bounded obstacles", remedy);
  require_few(path, size.obstacle_nodes, max_obstacle_nodes, "nodes on obstacles", remedy);
}

/// Checks a group, and adds it to `size`.
void check_group(const std::string& path, const Group& group, const Model& model, ModelSize& size) {
  const bool is_obstacle = group.kinematics == Kinematics::obstacle;
  const double nodes = validate_shape(path, group);
  validate_materials(path, group, model);
  if (is_obstacle) {
    check_obstacle(path, group);
  } else {
    check_moving_group(path, group);
  }
  check_scheme(path, group);
  check_formulation(path, group);
  validate_motion(path, group, model);
  const double copies = validate_placement(path, group);

  const auto first_id = static_cast<long long>(size.bodies);
  add_group(group, nodes, copies, size);
  const char* const count = group.pour ? "/Pour/Count" : "/Array/Count";
  check_size(copies > 1 ? path + count : path, size);
  if (!is_obstacle) validate_spacing(path, group, first_id);  // Obstacles may overlap.
}

}  // namespace

GroupsByName groups_by_name(const Model& model) {
  GroupsByName groups;
  for (const Group& group : model.groups) groups[group.name] = &group;
  return groups;
}

double body_count(const Group& group) {
  const auto copies = static_cast<double>(group.pour ? group.pour->count : group.array.size());
  return bodies_in(group, copies, piece_count(group.shape));
}

void validate_groups(const Model& model) {
  std::set<std::string> names;
  ModelSize size;
  for (const Group& group : model.groups) {
    check_group(require_new_name("Bodies", group.name, names, "groups"), group, model, size);
  }
  if (size.bodies == 0) {
    throw InputError("Bodies", "there is no moving body",
                     "Add a group whose Kinematics is not Obstacle");
  }
}

}  // namespace cairn
