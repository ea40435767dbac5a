#include "io/results/pictures/picture_plan.hpp"

namespace cairn {
namespace {

/// A particle's mesh takes 26 kB at six divisions and 12 kB at four, so they add at most 12 MB to a
/// picture.
int divisions_for(long long particles) {
  if (particles <= 200) return 6;
  return particles <= 1000 ? 4 : 0;
}

}  // namespace

PicturePlan plan_pictures(const Model& model) {
  long long particles = 0;
  bool has_other_bodies = false;
  for (const Group& group : model.groups) {
    if (group.kinematics == Kinematics::obstacle) continue;
    if (is_round(group.shape)) {
      const auto* clump = std::get_if<ClumpShape>(&group.shape);
      const long long each = group.placements ? std::ssize(*group.placements) : 1;
      particles += (group.pour ? group.pour->count : each * group.array.size()) *
                   (clump != nullptr ? std::ssize(clump->radii) : 1);
    } else {
      has_other_bodies = true;
    }
  }
  return {.has_particles = particles > 0,
          .has_other_bodies = has_other_bodies,
          .divisions = divisions_for(particles)};
}

}  // namespace cairn
