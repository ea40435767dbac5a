#pragma once

#include <array>
#include <optional>
#include <span>

#include "body/obstacles/obstacle.hpp"
#include "constraint/joints/joint_kinematics.hpp"
#include "constraint/wrenches/extra_rows.hpp"

namespace cairn {

/// What a joint did in the last step.
struct JointRecord {
  Vec3 impulse{};          ///< on its first side
  Vec3 angular_impulse{};  ///< the same, about that side's anchor
  double opening = 0;      ///< the length of its error, at the half step
  double work = 0;         ///< that it has done in all steps, if it holds a body that deforms
  double energy = 0;       ///< that a spring or a cable stores
};

/// One anchor at the half step.
struct PosedAnchor {
  /// On the body of that index. `patch` is for finite elements.
  PosedAnchor(const Anchor& anchor, const Bodies& bodies, int body, const Patch* patch);
  /// On an obstacle, or on the ground.
  PosedAnchor(const Anchor& anchor, std::span<const Obstacle> obstacles);

  RigidMap pose{};
  RigidMap driven_pose{};       ///< at the next half step, if it is on no body
  Twist driven_motion{};        ///< the same anchor's mean over the step
  std::optional<Grip> grip{};   ///< on a body
  std::optional<Vec3> pivot{};  ///< the centre that the body turns about, if half steps follow arcs
};

/// One joint in one step, as bilateral rows.
///
/// Their B makes the joint's error zero at the next half step, so it cannot drift. That error is
/// not linear in the new velocities, so it is linearised at a guess of them, which relinearise()
/// renews.
class PosedJoint {
 public:
  /// The connection and the bodies must last for the step.
  PosedJoint(const Connection& connection, const std::array<PosedAnchor, 2>& anchors,
             const Bodies& bodies, const Pace& pace, const JointRecord& last);

  void flag_nodes(std::span<char> used) const;

  // From nodal velocities, with the ghosts':
  void take_last_velocities(std::span<const Vec3> velocities) { last_ = twists_of(velocities); }
  void take_free_velocities(std::span<const Vec3> velocities);
  /// See Bodies::arcs().
  void take_arcs(std::span<const Vec3> arcs) { arcs_ = twists_of(arcs); }

  /// Follows those two, and takes the free velocities as its guess.
  void add_rows(const JointRecord& last, const ExtraRows& rows);

  /// Takes the free velocities plus nodal `changes` as its guess. Returns by how much that moves
  /// the anchors, over the size of the bodies.
  double relinearise(std::span<const Vec3> changes, std::span<Vec3> free_velocity);

  /// Whether it is a taut cable that pushes in this solution, or a slack one that is stretched by
  /// its nodal `changes` of the free velocities.
  [[nodiscard]] bool is_wrong_cable(std::span<const Vec3> impulses,
                                    std::span<const Vec3> changes) const;
  void switch_cable() { is_slack_ = !is_slack_; }

  /// The largest length in its arithmetic, which sets the round-off.
  [[nodiscard]] double extent() const { return size_ + norm(anchors_[0].pose.shift); }

  /// Where a side takes the joint's force.
  [[nodiscard]] const Vec3& point(int side) const { return kinematics_.point(side); }

  /// What it does on its bodies in the step, beyond passing on an obstacle's work, if these solve
  /// the problem. Zero between rigid bodies, which it cannot set ringing.
  [[nodiscard]] double work(std::span<const Vec3> impulses,
                            std::span<const Vec3> free_velocity) const;
  /// Σ |R · B|, which tells how far that is in doubt.
  [[nodiscard]] double work_scale(std::span<const Vec3> impulses,
                                  std::span<const Vec3> free_velocity) const;
  /// Makes its rows act on the mean velocity over the step, so that they do no work. They then let
  /// it open a little.
  void act_on_mean(std::span<Vec3> free_velocity);
  /// Whether that opening is worth closing, and B of a rigid move that does so.
  [[nodiscard]] bool will_open() const;
  void aim_separation(std::span<Vec3> free_velocity) const;

  /// The thinner of its bodies, and how far it stood open at the start of the step.
  [[nodiscard]] std::pair<int, double> opening() const;

  [[nodiscard]] JointRecord record(std::span<const Vec3> impulses,
                                   std::span<const Vec3> velocities) const;

 private:
  using Twists = std::array<Twist, 2>;

  /// Whether its row is a spring's, which does not keep a length.
  [[nodiscard]] bool is_elastic() const {
    return type() == JointType::spring || type() == JointType::cable;
  }
  [[nodiscard]] JointType type() const { return connection_->type; }
  /// Of a spring or a cable, beyond the length at which it has no force.
  [[nodiscard]] double stretch_at(const AnchorPoses& poses) const;
  /// Turns the row of a link into that of a spring or a cable.
  void add_elasticity(const ExtraRows& rows);
  [[nodiscard]] double stored_energy(double impulse, double residual) const;

  [[nodiscard]] Twists twists_of(std::span<const Vec3> velocities) const;
  [[nodiscard]] RigidMap next_pose(int side, const Twist& twist) const;
  void aim_at(const Twists& guess, std::span<Vec3> free_velocity) const;
  /// B for rows that act on the mean velocity.
  [[nodiscard]] JointError mean_law() const;
  /// At the start of the step, which is where rows on the mean velocity leave it.
  [[nodiscard]] JointError standing_error() const;
  [[nodiscard]] double standing_share() const;
  void set_rows(const JointError& values, std::span<Vec3> free_velocity) const;
  void add_sides(const Mat3& linear, const Mat3& angular, WrenchRows& wrenches) const;

  // The force in a joint resists turning, as in a string. That stiffness K is explicit, and would
  // make a light link under a heavy load unstable. Where it would, these add an inertia near h² K.
  void steady_link(const Vec3& impulse, const ExtraRows& rows) const;
  void steady_side(int side, const Vec3& impulse, const ExtraRows& rows) const;

  std::array<PosedAnchor, 2> anchors_;
  JointKinematics kinematics_;
  const Connection* connection_;
  const Bodies* bodies_;
  bool is_static_;
  double time_step_;
  double link_length_;
  double size_ = BoundingBox::far;  ///< by which the angular row is scaled to a length
  Twists last_{};
  Twists free_{};
  Twists arcs_{};
  Twists tangents_{};  ///< the free velocities without the bodies' arcs
  bool deforms_ = false;
  bool acts_on_mean_ = false;
  bool is_slack_ = false;
  double lag_ = 0;  ///< U + lag + compliance · R = 0, for a spring
  double compliance_ = 0;
  int linear_row_ = 0;
  int angular_row_ = -1;
};

}  // namespace cairn
