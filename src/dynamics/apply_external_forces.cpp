#include "dynamics/apply_external_forces.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/error.hpp"

namespace cairn {
namespace {

LoadedBody loaded_body(const Bodies& bodies, int index) {
  const Body& body = bodies.owned()[index];
  const RigidMotion& motion = bodies.motions()[index];
  return {.id = body.identity.id,
          .group = body.identity.group,
          .mass = body.prototype->inertia().mass,
          .centre = motion.centre,
          .rotation = motion.rotation * transposed(bodies.start_of(index).rotation),
          .velocity = motion.velocity,
          .angular_velocity = bodies.batch_of(index).spin(body.member)};
}

BodyForce own_force(std::span<const ExternalForceCallback> forces, double time,
                    const LoadedBody& body, bool is_supported) {
  BodyForce total;
  for (const ExternalForceCallback& force : forces) {
    const BodyForce part = force(time, body);
    total.force += part.force;
    total.moment += part.moment;
  }
  if (!std::isfinite(squared_norm(total.force) + squared_norm(total.moment))) {
    throw RunError(fmt::format("the program's own load on body {} is not finite at time {:g}.",
                               body.id, time));
  }
  if (is_supported && (total.force != Vec3{} || total.moment != Vec3{})) {
    throw RunError(fmt::format(
        "the program's own load acts on body {}, which has supports. Return no force for that "
        "body, and give it a Load of the model.",
        body.id));
  }
  return total;
}

}  // namespace

std::vector<ExternalImpulse> apply_external_forces(std::span<GroupLoad> loads,
                                                   std::span<const ExternalForceCallback> forces,
                                                   const StepContext& step, Bodies& bodies) {
  const double h = step.length;
  std::vector<double> means;  // of the signals
  for (GroupLoad& load : loads) {
    means.push_back(load_factor(load.signal, load.stages, step));
    load.total = {};
  }
  std::vector<ExternalImpulse> impulses;
  for (int b = 0; b < std::ssize(bodies.owned()); ++b) {
    const LoadedBody body = loaded_body(bodies, b);
    BodyForce total = own_force(forces, step.is_static ? step.end : step.start + h / 2, body,
                                bodies.owned()[b].prototype->is_supported());
    for (std::size_t l = 0; l < loads.size(); ++l) {
      GroupLoad& load = loads[l];
      if (load.group >= 0 && load.group != body.group) continue;
      const Vec3 force = means[l] * (load.force + body.mass * load.acceleration);
      const Vec3 moment = means[l] * load.moment + cross(body.rotation * load.arm, force);
      total.force += force;
      total.moment += moment;
      load.total.add(body.centre, force);
      load.total.moment += moment;
    }
    if (total.force == Vec3{} && total.moment == Vec3{}) continue;
    impulses.push_back(
        {b, h * total.force, h * total.moment, {body.velocity, body.angular_velocity}});
    bodies.push(b, {h * total.force, h * total.moment});
  }
  return impulses;
}

}  // namespace cairn
