#pragma once

#include <span>

#include "body/mass_properties.hpp"
#include "core/step_context.hpp"

namespace cairn {

/// The impulses of group loads and of a program's own forces on an owned body, in one step.
struct ExternalImpulse {
  int body = 0;
  Vec3 impulse{};
  Vec3 angular_impulse{};
  Twist before{};  ///< the body's motion at the start of the step
};

/// Is told of the stages of a step, in this order and on all ranks. It must not change the motion.
class StepObserver {
 public:
  virtual ~StepObserver() = default;

  // While the step is evaluated. It may be evaluated again, or never be committed.
  virtual void after_free_velocity() {}
  virtual void after_problem() {}
  virtual void after_solve() {}

  // While it is committed.
  /// The bodies are at the half step, and do not feel the scene's impulses yet.
  virtual void before_impulses(std::span<const ExternalImpulse> /*external*/) {}
  /// They do now, but Bodies::velocities() are still those from before the step.
  virtual void after_impulses() {}
  /// In place of those two in a static step: the bodies have the velocities that they will move by.
  virtual void before_settling(std::span<const ExternalImpulse> /*external*/) {}
  /// They are at the end of the step.
  virtual void after_motion() {}
  /// These two are called only if bodies are moved out of a deep overlap.
  virtual void before_rigid_moves() {}
  virtual void after_rigid_moves() {}
};

}  // namespace cairn
