#include "constraint/joints/joint_kinematics.hpp"

#include "core/rotation.hpp"

namespace cairn {
namespace {

Vec3 axis_of(const RigidMap& pose) { return transposed(pose.rotation)[2]; }

Mat3 across_axis(const RigidMap& pose) {
  const Mat3 axes = transposed(pose.rotation);
  return {axes[0], axes[1], {}};
}

}  // namespace

JointKinematics::JointKinematics(const Connection& connection, const AnchorPoses& poses)
    : type_(has_two_points(connection.type) ? JointType::link : connection.type),
      length_(connection.length),
      linear_(Mat3::identity()),
      points_{poses[0].shift, poses[1].shift} {
  if (type_ == JointType::hinge) angular_ = across_axis(poses[1]);
  if (type_ == JointType::slider || type_ == JointType::weld) angular_ = Mat3::identity();
  if (type_ == JointType::link) linear_ = {{}, {}, normalized(points_[0] - points_[1])};
  if (type_ == JointType::slider) {
    linear_ = across_axis(poses[1]);
    points_[1] = points_[0];
  }
}

JointError JointKinematics::error(const AnchorPoses& poses) const {
  const auto& [first, second] = poses;
  const Vec3 apart = first.shift - second.shift;
  const auto turn = [&] {
    return rotation_vector(poses[0].rotation * transposed(poses[1].rotation));
  };
  switch (type_) {
    case JointType::hinge:
      return {apart, across_axis(second) * cross(axis_of(second), axis_of(first))};
    case JointType::slider:
      return {across_axis(second) * apart, turn()};
    case JointType::link:
      return {{0, 0, norm(apart) - length_}};
    case JointType::weld:
      return {apart, turn()};
    default:
      return {apart};
  }
}

}  // namespace cairn
