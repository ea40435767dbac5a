#pragma once

#include <array>
#include <span>
#include <unordered_map>
#include <vector>

#include "constraint/joints/posed_joint.hpp"
#include "constraint/world.hpp"

namespace cairn {

/// The model's joints, from step to step.
///
/// Every rank knows them all, and what each did last, so they need no migration. A joint's rows are
/// on the rank that would have the contacts of its two sides.
class Joints {
 public:
  /// The world must outlive this object.
  explicit Joints(const World& world) : world_(world) {}

  void assign(std::vector<Connection> connections);

  /// In the whole model.
  [[nodiscard]] bool any() const { return !connections_.empty(); }
  [[nodiscard]] bool holds(long long body) const { return indices_.contains(body); }
  [[nodiscard]] std::span<const Connection> connections() const { return connections_; }
  [[nodiscard]] const JoinedPairs& pairs() const { return pairs_; }
  [[nodiscard]] std::span<const JointRecord> records() const { return records_; }
  [[nodiscard]] std::span<JointRecord> records() { return records_; }
  /// This rank's in this step, each with its index.
  [[nodiscard]] std::span<const std::pair<int, PosedJoint>> posed() const { return own_; }

  /// Finds this rank's joints at the half step, and sets the flags of their nodes. `own_pairs` are
  /// those of pairs() that it has.
  void pose(const std::set<JoinedPairs::Key>& own_pairs, const Pace& pace, std::span<char> used);

  /// Returns the speed below which their B is round-off. Collective.
  double add_rows(double h, const ExtraRows& rows);

  /// Linearises them anew, at these nodal changes of the free velocities, with the ghosts'. Returns
  /// whether that is worth another solve. Collective.
  [[nodiscard]] bool relinearise(std::span<const Vec3> changes, std::span<Vec3> free_velocity);

  /// Whether any of this rank's cables is in the wrong state; see PosedJoint. With `changes` those
  /// are switched, and the rows must be added again.
  [[nodiscard]] bool revise(std::span<const Vec3> impulses, std::span<const Vec3> responses,
                            bool changes);
  /// In the whole model.
  [[nodiscard]] bool has_cables() const { return has_cables_; }
  /// Of all springs and cables.
  [[nodiscard]] double stored_energy() const;

  /// See ContactHistory.
  void rescale_impulses(double ratio);

  /// Collective.
  void record(std::span<const Vec3> impulses, std::span<const Vec3> velocities,
              std::span<const Vec3> free_velocity);

  /// If this solution would bring the joints' work over the run above nothing, makes those that do
  /// work act on their mean velocity. Returns whether it should be solved again. Collective.
  [[nodiscard]] bool forbid_gains(std::span<const Vec3> impulses, std::span<Vec3> free_velocity);
  /// See PosedJoint. They are for this rank's joints.
  [[nodiscard]] bool will_open() const;
  void aim_separation(std::span<Vec3> free_velocity) const;

 private:
  [[nodiscard]] bool is_own(const Connection& connection,
                            const std::set<JoinedPairs::Key>& own_pairs) const;
  [[nodiscard]] PosedAnchor pose_anchor(int joint, int side);

  const World& world_;
  std::vector<Connection> connections_;
  JoinedPairs pairs_;
  bool has_cables_ = false;
  std::vector<std::array<Patch, 2>> patches_;  ///< made when first needed
  std::vector<JointRecord> records_;

  // In this step:
  std::unordered_map<long long, int> indices_;  ///< of the joined bodies by id, or −1
  std::vector<std::pair<int, PosedJoint>> own_;
};

}  // namespace cairn
