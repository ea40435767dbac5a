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

}  // namespace

std::vector<ExternalImpulse> apply_external_forces(std::span<const ExternalForceCallback> forces,
                                                   const StepContext& step, Bodies& bodies) {
  std::vector<ExternalImpulse> impulses;
  if (forces.empty()) return impulses;
  const double h = step.length;
  const double middle = step.start + h / 2;
  for (int b = 0; b < std::ssize(bodies.owned()); ++b) {
    const LoadedBody body = loaded_body(bodies, b);
    BodyForce total;
    for (const ExternalForceCallback& force : forces) {
      const BodyForce part = force(middle, body);
      total.force += part.force;
      total.moment += part.moment;
    }
    if (total.force == Vec3{} && total.moment == Vec3{}) continue;
    if (!std::isfinite(squared_norm(total.force) + squared_norm(total.moment))) {
      throw RunError(fmt::format("the program's own load on body {} is not finite at time {:g}.",
                                 body.id, middle));
    }
    if (bodies.owned()[b].prototype->is_supported()) {
      throw RunError(fmt::format(
          "the program's own load acts on body {}, which has supports. Return no force for that "
          "body, and give it a Load of the model.",
          body.id));
    }
    impulses.push_back(
        {b, h * total.force, h * total.moment, {body.velocity, body.angular_velocity}});
    bodies.push(b, h * total.force, h * total.moment);
  }
  return impulses;
}

}  // namespace cairn
