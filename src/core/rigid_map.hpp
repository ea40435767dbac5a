#pragma once

#include "core/mat3.hpp"

namespace cairn {

/// x ↦ rotation · x + shift
struct RigidMap {
  Mat3 rotation = Mat3::identity();
  Vec3 shift{};

  [[nodiscard]] Vec3 operator()(const Vec3& x) const { return rotation * x + shift; }
  [[nodiscard]] Vec3 inverse_of(const Vec3& x) const {
    return transpose_times(rotation, x - shift);
  }
  /// This map after `first`.
  [[nodiscard]] RigidMap after(const RigidMap& first) const {
    return {rotation * first.rotation, (*this)(first.shift)};
  }
};

}  // namespace cairn
