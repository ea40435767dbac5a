#pragma once

#include <map>
#include <utility>
#include <vector>

#include "constraint/constraints.hpp"
#include "distribution/ghosts.hpp"
#include "model/model.hpp"
#include "observe/flows.hpp"
#include "observe/probes.hpp"
#include "setup/pouring.hpp"

namespace cairn {

/// One rank's part of a model in motion: what the step changes, and what the observers read.
struct Scene {
  /// It has no bodies yet. The model must be valid. Collective.
  Scene(const Model& model, const Communicator& communicator);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  ~Scene() = default;

  /// Adds this rank's share of the bodies that the model starts with. Collective.
  void place_bodies(const Model& model);

  /// Ends the set-up, and drops what is known of the bodies that this rank neither owns nor
  /// touches.
  void keep_own_share();

  /// Adds the poured bodies for which there is room. The contacts are then stale. Collective.
  void pour();

  /// Removes the bodies that have entered a sink, with the same effect. Collective.
  void drain();

  Communicator ranks;
  Vec3 gravity;
  double time_step;
  int group_count;
  int load_count;
  PrototypeLibrary library;
  std::vector<std::vector<BodyTemplate>> templates;      ///< of each group, during the set-up
  std::map<std::pair<int, int>, ShapeVariant> variants;  ///< by group and prototype
  std::vector<long long> joint_copies;                   ///< of each of the model's joints
  PairOwnership ownership;
  std::vector<Obstacle> obstacles;
  Bodies bodies;
  Ghosts ghosts;
  Constraints constraints;
  std::vector<Pouring> pourings;
  Flows flows;
  Probes probes;
};

}  // namespace cairn
