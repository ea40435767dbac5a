#include "setup/population.hpp"

#include <algorithm>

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

double mean_nodes(const std::vector<BodyTemplate>& templates) {
  double sum = 0;
  for (const BodyTemplate& one : templates) sum += one.nodes;
  return templates.empty() ? 0 : sum / static_cast<double>(templates.size());
}

}  // namespace

Population::Population(const Model& model, Scene& scene) {
  scene.ranks.agree_on_failure([&] {
    templates_ = templates_of(model, scene.library);
    const std::vector<long long> ids = first_ids(model, templates_);
    std::vector<double> sizes(templates_.size());
    std::ranges::transform(templates_, sizes.begin(), mean_nodes);
    scene.ownership = {ids, sizes};
    for (int g = 0; g < std::ssize(model.groups); ++g) {
      if (model.groups[g].pour)
        pourings_.emplace_back(model, g, ids[g], templates_[g], scene.library);
      for (const BodyTemplate& one : templates_[g])
        variants_.try_emplace({g, one.prototype}, one.variant);
    }
    scene.joints.assign(connections_of(model, templates_, scene.obstacles));
    if (!scene.bodies.are_rigid_spheres()) return;
    if (ids.back() >= many_spheres) scene.search.lists().allow_own_reach();
    if (model.solver.sweeps() || ids.back() >= very_many_spheres)
      scene.options.has_forecast = false;
  });
}

void Population::place_bodies(const Model& model, Scene& scene) {
  const std::vector<BodySeed> seeds = seed_bodies(model, templates_, scene.ranks);
  scene.ranks.agree_on_failure([&] { scene.bodies.add(seeds, model.time.step); });
  pour(model.time.step, scene);
  if (pourings_.empty() || scene.ranks.size() == 1) return;

  // Each rank has poured into its own slab, whatever else it holds.
  std::vector<double> costs(scene.bodies.owned().size());
  std::ranges::transform(scene.bodies.owned(), costs.begin(),
                         [](const Body& body) { return step_cost(*body.prototype); });
  const BodyRecords own =
      share_out_bodies(scene.bodies.records(), costs, model.parallel, scene.library, scene.ranks);
  scene.ranks.agree_on_failure([&] { scene.bodies.assign(own); });
}

void Population::end_setup(Scene& scene) {
  templates_.clear();
  scene.library.keep_only(prototypes_of(scene.bodies.all()));
}

void Population::pour(double h, Scene& scene) {
  for (Pouring& pouring : pourings_) {
    if (pouring.pour(scene.bodies, scene.obstacles, h, scene.ranks))
      scene.search.notice_new_bodies();
  }
}

}  // namespace cairn
