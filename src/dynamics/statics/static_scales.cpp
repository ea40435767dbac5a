#include "dynamics/statics/static_scales.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace cairn {
namespace {

constexpr double wave_crossings = 30;

/// The square of the time that a wave takes for a unit of length, through the body and its joints.
double slowness_of(const Prototype& prototype, const ContactLaw& softest) {
  const double thickness = prototype.collision_shape().thickness();
  double softness = 0;
  if (prototype.properties().kinematics != Kinematics::rigid)
    softness =
        1 / std::ranges::min(prototype.properties().materials(), {}, &Material::young_modulus)
                .young_modulus;
  for (const auto& stiffness :
       {softest.interface.normal_stiffness, softest.interface.shear_stiffness})
    softness += stiffness ? 1 / (*stiffness * thickness) : 0;
  return softness * prototype.inertia().mass / prototype.volume();
}

}  // namespace

StaticScales::StaticScales(const Scene& scene) {
  constexpr double far = BoundingBox::far;
  BoundingBox box;
  std::array<double, 5> most{-far, -far, -far, 0, 0};
  auto& [thin, fine, smooth, slowness, acceleration] = most;
  for (int b = 0; b < std::ssize(scene.bodies.owned()); ++b) {
    const Body& body = scene.bodies.owned()[b];
    const CollisionShape& shape = body.collision_shape();
    const BoundingBox own = shape.bounds(Mat3::identity());
    const Vec3& centre = scene.bodies.motions()[b].centre;
    box.include(BoundingBox{centre, centre}.grown(norm(own.upper - own.lower) / 4));
    thin = std::max(thin, -shape.thickness());
    fine = std::max(fine, -shape.feature_size());
    smooth = std::max(smooth, -shape.flush_tolerance());
    slowness = std::max(slowness, slowness_of(*body.prototype, scene.laws.greatest()));
    const double mass = body.prototype->inertia().mass;
    acceleration = std::max(acceleration, norm(scene.step.gravity));
    for (const GroupLoad& load : scene.group_loads) {
      if (load.group != body.identity.group) continue;
      acceleration = std::max(
          acceleration, norm(load.acceleration) +
                            (norm(load.force) + norm(load.moment) / shape.thickness()) / mass);
    }
  }
  std::array corners{box.upper, -box.lower};
  scene.ranks.max_each(flat(std::span(corners)));
  scene.ranks.max_each(most);
  extent = norm(corners[0] + corners[1]);
  thickness = -thin;
  feature = -fine;
  flush = -smooth;
  is_rigid = slowness == 0;
  const double fall = acceleration > 0 ? std::sqrt(extent / acceleration) : far;
  step = std::min(slowness > 0 ? wave_crossings * extent * std::sqrt(slowness) : far, fall);
  if (!(step < far)) step = 1;
}

}  // namespace cairn
