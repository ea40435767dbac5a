#pragma once

#include <span>
#include <vector>

#include "body/bodies.hpp"
#include "constraint/contact.hpp"

namespace cairn {

/// H, which takes nodal velocities to relative velocities in the contacts' frames. It does not
/// communicate.
class ContactRows {
 public:
  void assign(std::span<const Contact> contacts, const Bodies& bodies);

  [[nodiscard]] int size() const { return static_cast<int>(frames_.size()); }

  /// Its rows are the contact's two tangents and its normal.
  [[nodiscard]] const Mat3& frame(int contact) const { return frames_[contact]; }

  /// For each entry of the nodal arrays, whether a contact uses it.
  [[nodiscard]] std::vector<char> used_nodes(int node_count) const;

  /// relative = H nodal
  void gather(std::span<const Vec3> nodal, std::span<Vec3> relative) const;

  /// nodal = Hᵀ impulses
  void scatter(std::span<const Vec3> impulses, std::span<Vec3> nodal) const;

 private:
  // Row c is frames_[c] · Σ weights_[k] · u[nodes_[k]], for k from starts_[c] to starts_[c + 1].
  // The second body's weights have their signs changed.
  std::vector<Mat3> frames_;
  std::vector<int> starts_;
  std::vector<int> nodes_;
  std::vector<double> weights_;
};

}  // namespace cairn
