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
  /// The part of a row on finite elements: Σ weights_[k] · u[nodes_[k]], for k from begin to end.
  struct NodalPart {
    int contact = 0;
    int begin = 0;
    int end = 0;
  };

  /// The part on one or two affine bodies, each by the weights (1, r) and its first node.
  struct AffinePart {
    std::array<std::array<double, 4>, 2> weights{};
    std::array<int, 2> nodes{};
    int contact = 0;
    bool is_whole = true;  ///< the row has no nodal part
  };

  // A row is its frame times the sum of its parts. The second body's weights change sign.
  std::vector<Mat3> frames_;
  std::vector<NodalPart> nodal_parts_;
  std::vector<AffinePart> affine_parts_;
  std::vector<int> nodes_;
  std::vector<double> weights_;
};

}  // namespace cairn
