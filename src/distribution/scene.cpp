#include "distribution/scene.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "model/group_materials.hpp"
#include "model/timeline.hpp"

namespace cairn {
namespace {

GroupSurface surface_of(const Group& group, const Model& model) {
  GroupSurface surface{.is_round = is_round(group.shape),
                       .moves = group.kinematics != Kinematics::obstacle,
                       .bears_force = !group.motion.force.empty()};
  const std::vector<std::string> names = material_names(group);
  if (names.empty() || model.materials.at(names.front()).young_modulus == 0) return surface;
  const Material& material = model.materials.at(names.front());
  const double ratio = material.poisson_ratio;
  surface.compliance = (1 - ratio * ratio) / material.young_modulus;
  surface.shear_compliance = 2 * (2 - ratio) * (1 + ratio) / material.young_modulus;
  return surface;
}

ContactLaws laws_of(const Model& model) {
  std::vector<std::string> names(model.groups.size());
  std::ranges::transform(model.groups, names.begin(), &Group::name);
  std::vector<GroupSurface> surfaces;
  surfaces.reserve(names.size());
  for (const Group& group : model.groups) surfaces.push_back(surface_of(group, model));
  return {model.contact, names, surfaces};
}

/// A model of joints, or in stages, is a structure. Grains touch ever new faces.
std::vector<char> watched_groups(const Model& model, const ContactLaws& laws) {
  if (model.stages.empty() && !laws.greatest().has_joints()) return {};
  std::vector<char> flags;
  for (const Group& group : model.groups) flags.push_back(group.pour ? 0 : 1);
  return flags;
}

}  // namespace

PeriodicCell cell_of(const Model& model) {
  if (!model.periodic) return {};
  const auto& [lower, upper, axes] = *model.periodic;
  PeriodicCell cell{lower};
  for (int axis = 0; axis < 3; ++axis)
    cell.periods[axis] = axes[axis] ? upper[axis] - lower[axis] : 0;
  return cell;
}

Scene::Scene(const Model& model, std::vector<Obstacle> all_obstacles,
             const Communicator& communicator, Factorising factorising)
    : ranks(communicator),
      step(StepContext::uniform(0, first_step_of(model), model.gravity)),
      library(factorising == Factorising::at_once ? std::optional<Pace>(step.length)
                                                  : std::nullopt),
      obstacles(std::move(all_obstacles)),
      bodies(library, cell_of(model)),
      ghosts(bodies, library, ownership, ranks),
      world{bodies, obstacles, ghosts, ranks, &laws},
      laws(laws_of(model)),
      options(ContactOptions::of(model.solver)),
      joints(world),
      interfaces(world, laws, watched_groups(model, laws), model.contact.flush_tolerance),
      search(world, joints.pairs(), model.contact),
      contacts(world, laws),
      problem(Response::elastic, contacts) {
  // A contact whose bond is stretched, but not broken, must still be found.
  search.extend_reach(laws.longest_stretch());
  if (options.is_penalty) {
    const PenaltySettings& penalty = model.solver.penalty;
    search.extend_reach(
        std::pow(laws.greatest().cohesion / penalty.spring, 1 / penalty.hertz_power));
  }
}

}  // namespace cairn
