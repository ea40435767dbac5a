#include "dynamics/scene.hpp"

#include "dynamics/populate.hpp"

namespace cairn {
namespace {

ContactLaws laws_of(const Model& model) {
  std::vector<std::string> names(model.groups.size());
  std::ranges::transform(model.groups, names.begin(), &Group::name);
  return {model.contact, names};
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
      ghosts(bodies, ranks),
      constraints(bodies, obstacles, ghosts, laws_of(model), model.contact, time_step, ranks) {
  std::vector<std::vector<Piece>> pieces;
  ranks.agree_on_failure([&] { pieces = pieces_of(model, library); });
  const std::vector<BodySeed> seeds = seed_bodies(model, pieces, ranks);
  const std::vector<long long> ids = first_ids(model, pieces);
  ranks.agree_on_failure([&] {
    bodies.add(seeds);
    for (int g = 0; g < group_count; ++g) {
      if (model.groups[g].pour) pourings.emplace_back(model, g, ids[g], pieces[g], library);
    }
  });
  pour();
}

void Scene::pour() {
  for (Pouring& pouring : pourings) {
    if (pouring.pour(bodies, obstacles, ranks)) constraints.notice_new_bodies();
  }
}

}  // namespace cairn
