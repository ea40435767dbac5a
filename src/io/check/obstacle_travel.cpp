#include "io/check/obstacle_travel.hpp"

#include <algorithm>
#include <cmath>

#include "model/timeline.hpp"

namespace cairn {
namespace {

/// The middles of the faces of a box around the obstacle, in its own frame.
std::vector<Vec3> watched_points(const Obstacle& obstacle, const BoundingBox& bodies_in_frame) {
  const BoundingBox& box =
      obstacle.shape() != nullptr ? obstacle.shape()->bounds() : bodies_in_frame;
  std::vector<Vec3> points;
  for (int axis = 0; axis < 3; ++axis) {
    for (const Vec3& corner : {box.lower, box.upper}) {
      points.push_back(box.centre());
      points.back()[axis] = corner[axis];
    }
  }
  return points;
}

ObstacleTravel travel_of(Obstacle obstacle, const TimeSettings& time,
                         std::span<const GroupState> groups) {
  const RigidMap start = obstacle.final_frame();
  BoundingBox bodies;
  for (const GroupState& group : groups) {
    if (group.mass == 0 && group.waiting == 0) continue;
    Vec3 foot = start.inverse_of(group.centre);
    foot[2] = 0;
    bodies.include(foot);
  }
  const std::vector<Vec3> points = watched_points(obstacle, bodies);

  // A prime count of samples does not fall in step with a sine. Integrating takes time for each
  // cycle, so a very long run is watched only at its start.
  constexpr double max_samples = 5003;
  const double steps = std::min(std::ceil(time.end / time.step), 1e6);
  const int samples = static_cast<int>(std::min(steps, max_samples));
  ObstacleTravel travel;
  for (int sample = 1; sample <= samples; ++sample) {
    obstacle.begin_step({.end = steps * time.step * sample / samples, .length = time.step});
    const RigidMap end = obstacle.final_frame();
    for (const Vec3& point : points) {
      travel.distance = std::max(travel.distance, norm(end(point) - start(point)));
      travel.speed = std::max(travel.speed, norm(obstacle.velocity_at(obstacle.frame()(point))));
    }
  }
  return travel;
}

}  // namespace

std::map<int, ObstacleTravel> obstacle_travels(const Model& model,
                                               std::span<const Obstacle> obstacles,
                                               std::span<const GroupState> groups) {
  std::map<int, ObstacleTravel> travels;
  for (const Obstacle& obstacle : obstacles) {
    if (!obstacle.moves() || travels.contains(obstacle.group())) continue;
    travels[obstacle.group()] = travel_of(obstacle, time_of(model), groups);
  }
  return travels;
}

}  // namespace cairn
