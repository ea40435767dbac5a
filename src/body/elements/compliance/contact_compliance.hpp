#pragma once

#include <optional>
#include <span>
#include <vector>

#include "body/elements/compliance/compliance.hpp"

namespace cairn {

/// A₀⁻¹ between the nodes of one body that are in contact. Where those are a small part of its
/// surface, it takes a small part of the work of the Compliance that all such bodies share.
class ContactCompliance {
 public:
  /// Takes a flag for each node of the surface. The matrix is kept while they, and `source`, stay.
  /// `version` tells one factorisation from the next.
  void expect(std::span<const char> used, const Compliance& source, int version);

  /// In ascending order.
  [[nodiscard]] std::span<const int> nodes() const { return nodes_; }
  /// The place of a node among those.
  [[nodiscard]] int slot_of(int node) const { return slots_[node]; }

  /// Replaces the impulses on those nodes of a surface by their velocities. Both are in space,
  /// where `rotation` has turned the body. prepare() must have been called.
  void respond(const Mat3& rotation, std::span<Vec3> surface) const;

  // The source must have the blocks at hand:
  void prepare() const;
  [[nodiscard]] const FloatColumns& columns() const;

 private:
  const Compliance* source_ = nullptr;
  int version_ = 0;
  std::vector<char> used_;
  std::vector<int> nodes_;
  std::vector<int> slots_;

  // Made on request:
  mutable std::vector<double> matrix_;
  mutable std::optional<FloatColumns> columns_;
  mutable std::vector<Vec3> velocities_;  ///< scratch
};

}  // namespace cairn
