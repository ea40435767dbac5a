#include "body/batch.hpp"

namespace cairn {

void Batch::settle(double duration) {
  for (int m = 0; m < count(); ++m) {
    const Prototype& prototype = *body_of(m).prototype;
    if (prototype.is_supported() || prototype.is_skin()) continue;  // its frame does not move
    RigidMotion& motion = motion_of(m);
    const Vec3 turning = spin(m);
    displace(m, {screw_matrix(duration * turning) * motion.velocity, turning}, duration);
    motion.rotation = reorthogonalised(motion.rotation);
    motion.velocity = motion.angular_momentum = {};
  }
  advance(duration);
  for (int m = 0; m < count(); ++m) slow_down(m, 0);
  forget_last_step();
  place();
}

}  // namespace cairn
