#pragma once

#include <span>
#include <vector>

#include "body/bodies.hpp"
#include "core/rotation.hpp"
#include "solver/tiling.hpp"

namespace cairn {

/// A row of H in a model of rigid spheres alone, in a fifth of the memory. It follows from its
/// normal, as both arms lie along that.
class SphereRow {
 public:
  SphereRow() = default;
  explicit SphereRow(const Vec3& normal)
      : stretch_(1 / norm(axis_across(normal))), normal_(normal) {}

  /// The same as frame_around().
  [[nodiscard]] [[gnu::always_inline]] Mat3 frame() const {
    const Vec3 tangent = stretch_ * axis_across(normal_);
    return {tangent, cross(normal_, tangent), normal_};
  }

  [[nodiscard]] [[gnu::always_inline]] Vec3 gather(const BodyIndexPair& ends,
                                                   std::span<const double> radii,
                                                   std::span<const Vec3> nodal) const {
    const double sign = ends.second == ends.first ? 0 : -1;
    const FieldRow on_first = centre - radii[ends.first] * outward();
    const FieldRow on_second = sign * (centre + radii[ends.second] * outward());
    return sum_of_fields(frame(), &nodal[affine_nodes * ends.first], on_first,
                         &nodal[affine_nodes * ends.second], on_second);
  }

  [[gnu::always_inline]] void scatter(const BodyIndexPair& ends, std::span<const double> radii,
                                      const Vec3& impulse, std::span<Vec3> nodal) const {
    const Vec3 in_space = transpose_times(frame(), impulse);
    add_to_field(&nodal[affine_nodes * ends.first], centre - radii[ends.first] * outward(),
                 in_space);
    if (ends.second == ends.first) return;
    add_to_field(&nodal[affine_nodes * ends.second], centre + radii[ends.second] * outward(),
                 -in_space);
  }

 private:
  static constexpr FieldRow centre{1, 0, 0, 0};

  [[nodiscard]] [[gnu::always_inline]] FieldRow outward() const {
    return *reinterpret_cast<const FieldRow*>(this) * FieldRow{0, 1, 1, 1};
  }

  double stretch_ = 0;  ///< that gives the first tangent a length of 1
  Vec3 normal_{};
};

}  // namespace cairn
