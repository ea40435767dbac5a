#include "distribution/scene.hpp"

#include "body/cost.hpp"
#include "distribution/migration.hpp"
#include "setup/connections.hpp"
#include "setup/populate.hpp"

namespace cairn {
namespace {

/// In a smaller model, open contacts cost too little to be worth leaving out.
constexpr long long many_spheres = 1000;

/// Rigid bodies do not ring, so a forecast gains them little, and it takes 150 bytes a contact.
/// Under SOR it would also cost as much as several sweeps.
constexpr long long very_many_spheres = 100'000;

ContactLaws laws_of(const Model& model) {
  std::vector<std::string> names(model.groups.size());
  std::ranges::transform(model.groups, names.begin(), &Group::name);
  return {model.contact, names};
}

double mean_nodes(const std::vector<BodyTemplate>& templates) {
  double sum = 0;
  for (const BodyTemplate& body_template : templates) sum += body_template.nodes;
  return templates.empty() ? 0 : sum / static_cast<double>(templates.size());
}

}  // namespace

Scene::Scene(const Model& model, const Communicator& communicator)
    : ranks(communicator),
      gravity(model.gravity),
      time_step(model.time.step),
      group_count(static_cast<int>(model.groups.size())),
      load_count(static_cast<int>(model.loads.size())),
      library(time_step),
      obstacles(build_obstacles(model)),
      bodies(library, time_step),
      ghosts(bodies, library, ownership, ranks),
      constraints(bodies, obstacles, ghosts, laws_of(model), model.contact, time_step, ranks),
      flows(model, ranks) {
  ranks.agree_on_failure([&] {
    templates = templates_of(model, library);
    const std::vector<long long> ids = first_ids(model, templates);
    std::vector<double> sizes(templates.size());
    std::ranges::transform(templates, sizes.begin(), mean_nodes);
    ownership = {ids, sizes};
    for (int g = 0; g < group_count; ++g) {
      if (model.groups[g].pour) pourings.emplace_back(model, g, ids[g], templates[g], library);
      for (const BodyTemplate& body_template : templates[g])
        variants.try_emplace({g, body_template.prototype}, body_template.variant);
    }
    constraints.joints().assign(connections_of(model, templates, obstacles));
    probes = Probes(model, templates);
    for (const Joint& joint : model.joints) joint_copies.push_back(joint.array.size());
    if (bodies.are_rigid_spheres() && ids.back() >= many_spheres) {
      constraints.search().lists().allow_own_reach();
    }
    if (bodies.are_rigid_spheres() && (model.solver.sweeps() || ids.back() >= very_many_spheres)) {
      constraints.do_without_forecast();
    }
  });
}

void Scene::place_bodies(const Model& model) {
  const std::vector<BodySeed> seeds = seed_bodies(model, templates, ranks);
  ranks.agree_on_failure([&] { bodies.add(seeds); });
  pour();
  if (pourings.empty() || ranks.size() == 1) return;

  // Each rank has poured into its own slab, whatever else it holds.
  std::vector<double> costs(bodies.owned().size());
  std::ranges::transform(bodies.owned(), costs.begin(),
                         [](const Body& body) { return step_cost(*body.prototype); });
  const BodyRecords own = share_out_bodies(bodies.records(), costs, model.parallel, library, ranks);
  ranks.agree_on_failure([&] { bodies.assign(own); });
}

void Scene::keep_own_share() {
  templates.clear();
  library.keep_only(prototypes_of(bodies.all()));
}

void Scene::drain() {
  if (flows.drain(bodies, constraints.joints())) constraints.notice_new_bodies();
}

void Scene::pour() {
  for (Pouring& pouring : pourings) {
    if (pouring.pour(bodies, obstacles, ranks)) constraints.notice_new_bodies();
  }
}

}  // namespace cairn
