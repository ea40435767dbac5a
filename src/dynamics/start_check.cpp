#include "dynamics/start_check.hpp"

#include <fmt/core.h>

#include <optional>

#include "core/error.hpp"
#include "geometry/containment.hpp"

namespace cairn {
namespace {

void check_obstacles(const Model& model, const Scene& scene) {
  for (const BodySeed& seed : scene.bodies.seeds()) {
    for (const Obstacle& obstacle : scene.obstacles) {
      if (obstacle.distance_to(seed.centre) > 0) continue;
      throw InputError(
          "Bodies/" + model.groups[seed.identity.group].name,
          fmt::format("the centre of body {} starts on or behind the plane '{}', which is solid "
                      "on that side",
                      seed.identity.id, model.groups[obstacle.group()].name),
          "Change the Position of either, or point the plane's Normal at the bodies");
    }
  }
}

void check_pairs(const Model& model, std::span<const Body> bodies,
                 std::span<const BodyPair> pairs) {
  std::vector<std::optional<SurfaceIndex>> indices(bodies.size());
  const auto is_inside = [&](int inner, int outer) {
    if (!indices[outer]) indices[outer].emplace(bodies[outer].surface);
    return is_buried_in(bodies[inner].surface, *indices[outer]);
  };
  for (const auto& [first, second] : pairs) {
    if (!is_inside(first, second) && !is_inside(second, first)) continue;
    const auto [early, late] =
        std::ranges::minmax(bodies[first].identity, bodies[second].identity, {}, &BodyIdentity::id);
    throw InputError("Bodies/" + model.groups[late.group].name,
                     fmt::format("body {} starts deep inside body {} of '{}'", late.id, early.id,
                                 model.groups[early.group].name),
                     "Move them apart, by Position, by the Array's Spacing or in the mesh");
  }
}

}  // namespace

void check_start(const Model& model, Scene& scene) {
  std::vector<BoundingBox> boxes;
  for (const Body& body : scene.bodies.owned()) {
    boxes.push_back(body.surface.bounds());
  }
  const std::vector<BodyPair> pairs = scene.ghosts.find_pairs(boxes);
  scene.ghosts.update_ghosts();
  scene.ranks.agree_on_failure([&] {
    check_obstacles(model, scene);
    check_pairs(model, scene.bodies.all(), pairs);
  });
}

}  // namespace cairn
