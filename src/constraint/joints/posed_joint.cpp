#include "constraint/joints/posed_joint.hpp"

#include <algorithm>

#include "core/rotation.hpp"

namespace cairn {
namespace {

// An opening that a rigid move closes, as a share of a body's size or in radians: the least, and
// the most in one step, so that H still holds.
constexpr double notable_opening = 1e-4;
constexpr double longest_closing = 0.5;
constexpr double widest_closing = 0.02;

constexpr double taut_rounding = 1e-9;  ///< of a cable's length

constexpr std::array signs{1.0, -1.0};

/// The explicit stiffness is stable while h² K < 4 (I + added). Each anchor may use a quarter of I,
/// and twice the need is added, as the force may grow in the step.
double inertia_to_add(double stiffness_h2, double inertia) {
  return stiffness_h2 / 2 - inertia / 4;
}

}  // namespace

PosedAnchor::PosedAnchor(const Anchor& anchor, const Bodies& bodies, int body, const Patch* patch) {
  const Body& held = bodies.all()[body];
  const auto positions = held.surface_of(bodies.positions());
  if (patch != nullptr) {
    const RigidMap fit = patch->fit(held.collision_shape(), positions);
    pose = fit.after(anchor.frame);
    if (!held.prototype->is_supported()) pivot = fit.shift;
  } else {
    const AffineField placing = AffineField::read(positions);
    pose = {polar_rotation(placing.matrix) * anchor.frame.rotation, placing.at(anchor.frame.shift)};
    pivot = placing.vector;
  }
  grip = {body, pose.shift, patch};
}

PosedAnchor::PosedAnchor(const Anchor& anchor, std::span<const Obstacle> obstacles)
    : pose(anchor.frame), driven_pose(anchor.frame) {
  if (anchor.obstacle < 0) return;
  pose = obstacles[anchor.obstacle].frame().after(anchor.frame);
  driven_pose = obstacles[anchor.obstacle].next_frame().after(anchor.frame);
  const Obstacle& driver = obstacles[anchor.obstacle];
  if (driver.moves()) driven_motion = {driver.mean_velocity_at(pose.shift), driver.mean_spin()};
}

PosedJoint::PosedJoint(const Connection& connection, const std::array<PosedAnchor, 2>& anchors,
                       const Bodies& bodies, const Pace& pace, const JointRecord& last)
    : anchors_(anchors),
      kinematics_(connection, {anchors[0].pose, anchors[1].pose}),
      connection_(&connection),
      bodies_(&bodies),
      is_static_(pace.is_static),
      time_step_(pace.length),
      link_length_(connection.length) {
  for (int side = 0; side < 2; ++side) {
    std::optional<Grip>& grip = anchors_[side].grip;
    if (!grip) continue;
    grip->lever = kinematics_.point(side) - grip->point;
    grip->point = kinematics_.point(side);
    size_ = std::min(size_, bodies.all()[grip->body].collision_shape().feature_size() / 2);
    deforms_ |= bodies.all()[grip->body].prototype->properties().kinematics != Kinematics::rigid;
  }
  deforms_ = deforms_ && connection.stiffness == 0;  // a spring gives back what it stored
  is_slack_ = type() == JointType::cable && last.impulse == Vec3{} &&
              stretch_at({anchors[0].pose, anchors[1].pose}) < -taut_rounding * link_length_;
}

double PosedJoint::stretch_at(const AnchorPoses& poses) const {
  const double stiffness = connection_->stiffness;
  return kinematics_.error(poses).shift[2] +
         (stiffness > 0 ? connection_->pretension / stiffness : 0);
}

/// A spring's pull is k (e + η ė). In a dynamic step those are its means, which keeps its energy. A
/// cable would gain energy each time that it came taut, so it takes them at the next half step.
void PosedJoint::add_elasticity(const ExtraRows& rows) {
  const double h = time_step_;
  const double eta = is_static_ ? 0 : connection_->damping;
  const double stiffness = connection_->stiffness;
  double& free = rows.free_velocity[linear_row_][2];
  if (stiffness == 0) return;
  const double sum = mean_law().shift[2];  // of the free rate and the last
  const double gain = kinematics_.rate(tangents_).shift[2] - kinematics_.rate(last_).shift[2];
  if (type() == JointType::spring && !is_static_) {
    const double weight = h / 4 + eta / 2;
    free =
        (stretch_at({anchors_[0].pose, anchors_[1].pose}) + h / 4 * gain + eta / 2 * sum) / weight;
    compliance_ = 1 / (h * stiffness * weight);
    lag_ = free - (sum + gain) / 2;
  } else {
    free = (h * free + connection_->pretension / stiffness + eta * (sum + gain) / 2) / (h + eta);
    compliance_ = 1 / (h * stiffness * (h + eta));
  }
  rows.compliances[linear_row_][2] = compliance_;
}

double PosedJoint::stored_energy(double impulse, double residual) const {
  const double stiffness = connection_->stiffness;
  if (stiffness == 0) return 0;
  if (type() == JointType::cable || is_static_) {
    const double pull = impulse / time_step_;
    return std::min(pull * pull / stiffness,
                    stiffness * std::pow(stretch_at({anchors_[0].pose, anchors_[1].pose}), 2)) /
           2;
  }
  const double rate = residual - lag_ - compliance_ * impulse;
  return stiffness / 2 *
         std::pow(stretch_at({anchors_[0].pose, anchors_[1].pose}) + time_step_ / 2 * rate, 2);
}

bool PosedJoint::is_wrong_cable(std::span<const Vec3> impulses,
                                std::span<const Vec3> changes) const {
  if (type() != JointType::cable) return false;
  if (!is_slack_) return impulses[linear_row_][2] > 0;
  const double rate =
      kinematics_.rate(free_).shift[2] + kinematics_.rate(twists_of(changes)).shift[2];
  return stretch_at({next_pose(0, {}), next_pose(1, {})}) + time_step_ * rate >
         taut_rounding * link_length_;
}

void PosedJoint::flag_nodes(std::span<char> used) const {
  for (const PosedAnchor& anchor : anchors_) {
    if (anchor.grip) anchor.grip->flag_nodes(*bodies_, used);
  }
}

PosedJoint::Twists PosedJoint::twists_of(std::span<const Vec3> velocities) const {
  Twists twists{};
  for (int side = 0; side < 2; ++side) {
    if (anchors_[side].grip) twists[side] = anchors_[side].grip->twist(*bodies_, velocities);
  }
  return twists;
}

void PosedJoint::take_free_velocities(std::span<const Vec3> velocities) {
  free_ = twists_of(velocities);
  for (int side = 0; side < 2; ++side) {
    tangents_[side] = {free_[side].velocity - arcs_[side].velocity,
                       free_[side].spin - arcs_[side].spin};
  }
  if (is_static_) return;
  // These are the means along the arcs, but for round bodies, and next_pose() wants the tangents.
  for (int side = 0; side < 2; ++side) {
    const PosedAnchor& anchor = anchors_[side];
    if (!anchor.pivot || !bodies_->all()[anchor.grip->body].collision_shape().has_corners())
      continue;
    auto& [velocity, spin] = free_[side];
    velocity -= time_step_ / 2 * cross(spin, cross(spin, anchor.grip->point - *anchor.pivot));
  }
}

RigidMap PosedJoint::next_pose(int side, const Twist& twist) const {
  const PosedAnchor& anchor = anchors_[side];
  if (!anchor.grip) return anchor.driven_pose;
  const Mat3 turn = rotation_matrix(time_step_ * twist.spin);
  const Vec3 pivot = anchor.pivot.value_or(anchor.pose.shift);
  return {turn * anchor.pose.rotation, pivot + time_step_ * twist.at(pivot - anchor.grip->point) +
                                           turn * (anchor.pose.shift - pivot)};
}

void PosedJoint::set_rows(const JointError& values, std::span<Vec3> free_velocity) const {
  if (link_length_ > 0) {
    free_velocity[linear_row_][2] = values.shift[2];  // the others are steady_link()'s
  } else {
    free_velocity[linear_row_] = values.shift;
  }
  if (angular_row_ >= 0) free_velocity[angular_row_] = size_ * values.turn;
}

void PosedJoint::aim_at(const Twists& guess, std::span<Vec3> free_velocity) const {
  if (acts_on_mean_) return;
  const JointError next = kinematics_.error({next_pose(0, guess[0]), next_pose(1, guess[1])});
  const JointError free = kinematics_.rate(free_);
  const JointError guessed = kinematics_.rate(guess);
  set_rows({next.shift / time_step_ + free.shift - guessed.shift,
            next.turn / time_step_ + free.turn - guessed.turn},
           free_velocity);
}

JointError PosedJoint::mean_law() const {
  Twists sums;
  for (int side = 0; side < 2; ++side) {
    const PosedAnchor& anchor = anchors_[side];
    const Vec3 driven = anchor.driven_motion.at(point(side) - anchor.pose.shift);
    sums[side] = {tangents_[side].velocity + last_[side].velocity + 2 * driven,
                  tangents_[side].spin + last_[side].spin + 2 * anchor.driven_motion.spin};
  }
  return kinematics_.rate(sums);
}

/// As the rows' W R + B is zero, the mean velocity is half of what B lacks of mean_law().
double PosedJoint::work(std::span<const Vec3> impulses, std::span<const Vec3> free_velocity) const {
  if (!deforms_ || is_slack_) return 0;
  const JointError mean = mean_law();
  const Vec3& impulse = impulses[linear_row_];
  double twice = dot(link_length_ > 0 ? Vec3{0, 0, impulse[2]} : impulse,
                     mean.shift - free_velocity[linear_row_]);
  if (angular_row_ >= 0) {
    twice += dot(impulses[angular_row_], size_ * mean.turn - free_velocity[angular_row_]);
  }
  return twice / 2;
}

double PosedJoint::work_scale(std::span<const Vec3> impulses,
                              std::span<const Vec3> free_velocity) const {
  if (is_elastic()) return 0;
  const auto of = [&](int row) {
    return row < 0 ? 0 : std::abs(dot(impulses[row], free_velocity[row]));
  };
  return of(linear_row_) + of(angular_row_);
}

void PosedJoint::act_on_mean(std::span<Vec3> free_velocity) {
  acts_on_mean_ = true;
  set_rows(mean_law(), free_velocity);
}

/// The half steps then swing about it, as the body rings, and no rigid move should follow them.
JointError PosedJoint::standing_error() const {
  Twists relative = last_;
  for (int side = 0; side < 2; ++side) {
    const Twist& driven = anchors_[side].driven_motion;
    relative[side] = {last_[side].velocity + driven.velocity, last_[side].spin + driven.spin};
  }
  const JointError now = kinematics_.error({anchors_[0].pose, anchors_[1].pose});
  const JointError rate = kinematics_.rate(relative);
  return {now.shift - time_step_ / 2 * rate.shift, now.turn - time_step_ / 2 * rate.turn};
}

double PosedJoint::standing_share() const {
  const auto [shift, turn] = standing_error();
  return norm(shift) / size_ + norm(turn);
}

bool PosedJoint::will_open() const { return acts_on_mean_ && standing_share() > notable_opening; }

void PosedJoint::aim_separation(std::span<Vec3> free_velocity) const {
  if (!will_open()) return;
  const auto [shift, turn] = standing_error();
  const auto rate = [&](const Vec3& error, double most) {
    return most / std::max(norm(error), most) / time_step_ * error;
  };
  set_rows({rate(shift, longest_closing * size_), rate(turn, widest_closing)}, free_velocity);
}

std::pair<int, double> PosedJoint::opening() const {
  const auto thickness = [&](const PosedAnchor& anchor) {
    return anchor.grip ? bodies_->all()[anchor.grip->body].collision_shape().thickness()
                       : BoundingBox::far;
  };
  return {std::ranges::min(anchors_, {}, thickness).grip.value_or(Grip{}).body,
          is_elastic() ? 0 : norm(standing_error().shift)};
}

double PosedJoint::relinearise(std::span<const Vec3> changes, std::span<Vec3> free_velocity) {
  if (is_elastic()) return 0;
  Twists guess = twists_of(changes);
  for (int side = 0; side < 2; ++side) {
    guess[side] = {guess[side].velocity + free_[side].velocity,
                   guess[side].spin + free_[side].spin};
  }
  const int last_row = std::max(linear_row_, angular_row_);
  const std::array before{free_velocity[linear_row_], free_velocity[last_row]};
  aim_at(guess, free_velocity);
  return time_step_ / size_ *
         std::max(norm(free_velocity[linear_row_] - before[0]),
                  norm(free_velocity[last_row] - before[1]));
}

void PosedJoint::add_sides(const Mat3& linear, const Mat3& angular, WrenchRows& wrenches) const {
  for (int side = 0; side < 2; ++side) {
    const std::optional<Grip>& grip = anchors_[side].grip;
    if (grip) wrenches.add_side(*grip, signs[side] * linear, signs[side] * angular);
  }
}

void PosedJoint::add_rows(const JointRecord& last, const ExtraRows& rows) {
  acts_on_mean_ = false;  // as the rows may be made anew within a step
  if (is_slack_) return;
  const Vec3 impulse = kinematics_.linear() * last.impulse;
  linear_row_ = rows.add(impulse, impulse);
  if (link_length_ > 0) {
    steady_link(last.impulse, rows);
  } else {
    add_sides(kinematics_.linear(), {}, rows.wrenches);
  }
  if (kinematics_.angular()[0] != Vec3{}) {
    const Vec3 couple = kinematics_.angular() * last.angular_impulse / size_;
    angular_row_ = rows.add(couple, couple);
    add_sides({}, size_ * kinematics_.angular(), rows.wrenches);
  }
  // The free motion of a static step is far longer than any that will be made.
  aim_at(is_static_ || type() == JointType::spring ? Twists{} : free_, rows.free_velocity);
  if (is_elastic()) add_elasticity(rows);
  for (int side = 0; side < 2; ++side) steady_side(side, signs[side] * last.impulse, rows);
}

void PosedJoint::steady_link(const Vec3& impulse, const ExtraRows& rows) const {
  double mass = BoundingBox::far;
  for (const PosedAnchor& anchor : anchors_) {
    if (!anchor.grip) continue;
    mass = std::min(mass, bodies_->all()[anchor.grip->body].prototype->inertia().mass);
  }
  const Vec3& along = kinematics_.linear()[2];
  const double added = inertia_to_add(-time_step_ * dot(impulse, along) / link_length_, mass / 2);
  if (added <= 0) return add_sides(kinematics_.linear(), {}, rows.wrenches);
  const Mat3 frame = frame_around(along);
  add_sides(frame, {}, rows.wrenches);
  rows.free_velocity.back() =
      frame * (free_[0].velocity - last_[0].velocity - free_[1].velocity + last_[1].velocity);
  rows.compliances.back() = {1 / added, 1 / added, 0};
}

void PosedJoint::steady_side(int side, const Vec3& impulse, const ExtraRows& rows) const {
  const PosedAnchor& anchor = anchors_[side];
  if (!anchor.pivot) return;
  const Body& body = bodies_->all()[anchor.grip->body];
  const Vec3 arm = anchor.grip->point - *anchor.pivot;
  const double stiffness_h2 = time_step_ * dot(impulse, arm);
  if (anchor.grip->patch != nullptr || stiffness_h2 <= 0) return;

  Mat3 across = frame_around(normalized(arm));
  across[2] = {};
  const Mat3 own = across * AffineField::read(body.all_of(bodies_->positions())).matrix;
  const double inertia = 1 / contraction(own * body.prototype->inertia().inverse_inertia, own);
  const double added = inertia_to_add(stiffness_h2, inertia);
  if (added <= 0) return;
  rows.add({}, {});
  rows.wrenches.add_side(*anchor.grip, {}, size_ * across);
  rows.free_velocity.back() = size_ * (across * (free_[side].spin - last_[side].spin));
  rows.compliances.back() = size_ * size_ / added * Vec3{1, 1, 0};
}

JointRecord PosedJoint::record(std::span<const Vec3> impulses,
                               std::span<const Vec3> velocities) const {
  const Vec3 error = kinematics_.error({anchors_[0].pose, anchors_[1].pose}).shift;
  const double opening = is_elastic() ? error[2] : norm(error);
  if (is_slack_) return {.opening = opening};
  const Vec3 couple = angular_row_ >= 0 ? size_ * impulses[angular_row_] : Vec3{};
  return {transpose_times(kinematics_.linear(), impulses[linear_row_]),
          transpose_times(kinematics_.angular(), couple), opening, 0,
          stored_energy(impulses[linear_row_][2], velocities[linear_row_][2])};
}

}  // namespace cairn
