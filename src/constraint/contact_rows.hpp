#pragma once

#include <span>
#include <vector>

#include "body/bodies.hpp"
#include "constraint/contact.hpp"

namespace cairn {

/// H, which takes nodal velocities in their bodies' frames to relative velocities in the contacts'
/// frames. It does not communicate.
class ContactRows {
 public:
  /// One body's part of a contact's three rows: to_contact · Σ weights[k] · u[nodes[k]].
  struct Side {
    Mat3 to_contact{};     ///< ± frame · Λ, negative for the second body
    SurfacePoint point{};  ///< with its nodes as indices into the nodal arrays
    int body = 0;
    int contact = 0;

    [[nodiscard]] Vec3 gather(std::span<const Vec3> nodal) const {
      Vec3 sum = point.weights[0] * nodal[point.nodes[0]];
      for (int k = 1; k < point.count; ++k) sum += point.weights[k] * nodal[point.nodes[k]];
      return to_contact * sum;
    }
  };

  void assign(std::span<const Contact> contacts, const Bodies& bodies);

  [[nodiscard]] int size() const { return static_cast<int>(frames_.size()); }

  /// Its rows are the contact's two tangents and its normal.
  [[nodiscard]] const Mat3& frame(int contact) const { return frames_[contact]; }

  /// One side for a contact with an obstacle, otherwise two.
  [[nodiscard]] std::span<const Side> sides(int contact) const {
    return std::span(sides_).subspan(first_side_[contact],
                                     first_side_[contact + 1] - first_side_[contact]);
  }

  [[nodiscard]] Vec3 gather(int contact, std::span<const Vec3> nodal) const {
    Vec3 sum;
    for (const Side& side : sides(contact)) sum += side.gather(nodal);
    return sum;
  }

  /// relative = H nodal
  void gather(std::span<const Vec3> nodal, std::span<Vec3> relative) const;

  /// nodal = Hᵀ impulses
  void scatter(std::span<const Vec3> impulses, std::span<Vec3> nodal) const;

 private:
  std::vector<Mat3> frames_;
  std::vector<Side> sides_;
  std::vector<int> first_side_;
};

}  // namespace cairn
