#pragma once

#include <vector>

#include "body/loads/group_load.hpp"
#include "constraint/contact_options.hpp"
#include "constraint/history/contact_history.hpp"
#include "constraint/interfaces/interfaces.hpp"
#include "constraint/joints/joints.hpp"
#include "constraint/problem/constraint_problem.hpp"
#include "constraint/search/contact_search.hpp"
#include "distribution/ghosts.hpp"
#include "model/model.hpp"

namespace cairn {

[[nodiscard]] PeriodicCell cell_of(const Model& model);

/// One rank's part of a model in motion: what a step changes, and what the observers read.
struct Scene {
  /// It has no bodies or joints yet. The model must be valid.
  Scene(const Model& model, std::vector<Obstacle> all_obstacles, const Communicator& communicator,
        Factorising factorising = Factorising::at_once);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  ~Scene() = default;

  Communicator ranks;
  StepContext step;  ///< the last that was committed

  // What moves:
  PrototypeLibrary library;
  std::vector<Obstacle> obstacles;
  Bodies bodies;
  PairOwnership ownership;
  Ghosts ghosts;
  World world;
  std::vector<GroupLoad> group_loads;

  // What constrains it, from step to step:
  ContactLaws laws;
  ContactOptions options;
  Joints joints;
  Interfaces interfaces;
  ContactSearch search;
  ContactHistory history;
  double work_debt = 0;  ///< see WorkBudget

  // Of the last step that was evaluated:
  ContactSet contacts;
  ConstraintProblem problem;
  std::vector<Vec3> impulses;  ///< R, for each row of that problem
};

}  // namespace cairn
