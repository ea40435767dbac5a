#include "dynamics/scene.hpp"

#include <utility>

#include "dynamics/populate.hpp"

namespace cairn {
namespace {

Bodies build_bodies(const Model& model, PrototypeLibrary& library, const Communicator& ranks) {
  std::vector<BodySeed> seeds = seed_bodies(model, library, ranks);
  Bodies bodies({}, library);
  ranks.agree_on_failure([&] { bodies = Bodies(std::move(seeds), library); });
  return bodies;
}

}  // namespace

Scene::Scene(const Model& model, const Communicator& communicator)
    : ranks(communicator),
      gravity(model.gravity),
      time_step(model.time.step),
      group_count(static_cast<int>(model.groups.size())),
      library(time_step),
      obstacles(build_obstacles(model)),
      bodies(build_bodies(model, library, ranks)),
      ghosts(bodies, ranks),
      constraints(bodies, obstacles, ghosts, model.contact, time_step, ranks) {}

}  // namespace cairn
