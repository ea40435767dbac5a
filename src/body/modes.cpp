#include "body/modes.hpp"

#include <cmath>

#include "core/algebra/cholesky_root.hpp"

namespace cairn {

BodyModes::BodyModes(const Bodies& bodies, int body, Response response)
    : count(count_of(*bodies.all()[body].prototype, response)) {
  const Body& own = bodies.all()[body];
  const Prototype& prototype = *own.prototype;
  RigidCompliance rigid{1 / prototype.inertia().mass};
  if (prototype.is_affine()) {
    rigid = bodies.responder_of(body).rigid_compliance(own.member);
  } else if (!prototype.is_supported()) {
    rigid.inverse_inertia =
        congruence(bodies.rotations()[body], prototype.inertia().inverse_inertia);
  }
  const auto turning = cholesky_root<3>(rigid.inverse_inertia);
  for (int i = 0; i < 3; ++i) {
    fields[i].vector[i] = prototype.supports().free_axes()[i] * std::sqrt(rigid.inverse_mass);
    fields[3 + i].matrix = cross_matrix({turning[0][i], turning[1][i], turning[2][i]});
  }
  if (count > 6)
    bodies.responder_of(body).write_stretching(own.member, std::span(fields).subspan(6));
}

}  // namespace cairn
