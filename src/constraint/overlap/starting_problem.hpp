#pragma once

#include <span>

#include "constraint/joints/joints.hpp"
#include "constraint/problem/constraint_problem.hpp"

namespace cairn {

/// Before the first step: the problem whose impulses would move rigid and frictionless bodies out
/// of the contacts' gaps, while the joints hold.
class StartingProblem {
 public:
  /// The set must outlive this object. Collective.
  StartingProblem(std::span<const double> gaps, ContactSet& set, Joints& joints);

  /// Each contact gives way by its `softness` times its own W, so that an overlap which no rigid
  /// move removes shows as an impulse that grows as they harden.
  [[nodiscard]] ContactProblem with_softness(std::span<const double> softness);

 private:
  ConstraintProblem problem_;
};

}  // namespace cairn
