#pragma once

#include <utility>
#include <vector>

#include "distribution/scene.hpp"

namespace cairn {

/// What the evaluation of a step changes in a scene, as it was before. It costs as much memory as a
/// checkpoint, so a run takes one only where it may have to go back.
class Savepoint {
 public:
  /// Between steps.
  explicit Savepoint(const Scene& scene);

  /// Takes back any steps that were evaluated since, or any iterations of a static one. As after a
  /// restart, the scene then has no contacts until its next step. Collective.
  void restore(Scene& scene) const;

 private:
  StepContext step_;
  BodyRecords bodies_;
  std::vector<std::pair<SplitRecord, SplitShare>> pieces_;
  std::vector<Obstacle> obstacles_;
  std::vector<ContactMemory> memories_;
  std::vector<JointRecord> joints_;
  Interfaces::Records interfaces_;
  double work_debt_;
};

}  // namespace cairn
