#pragma once

#include <array>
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

  [[nodiscard]] int size() const { return static_cast<int>(rows_.size()); }

  /// Its rows are the contact's two tangents and its normal.
  [[nodiscard]] const Mat3& frame(int contact) const { return rows_[contact].frame; }

  /// For each entry of the nodal arrays, whether a contact uses it.
  [[nodiscard]] std::vector<char> used_nodes(int node_count) const;

  /// relative = H nodal
  void gather(std::span<const Vec3> nodal, std::span<Vec3> relative) const;

  /// nodal = Hᵀ impulses
  void scatter(std::span<const Vec3> impulses, std::span<Vec3> nodal) const;

 private:
  /// frame · Σ weights[k] · u[nodes[k]], over a node and a face at the most. The second body's
  /// weights are negative.
  struct Row {
    Mat3 frame{};
    std::array<double, 5> weights{};
    std::array<int, 5> nodes{};
    int count = 0;
  };

  std::vector<Row> rows_;
};

}  // namespace cairn
