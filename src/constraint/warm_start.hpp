#pragma once

#include <span>
#include <vector>

#include "constraint/contact.hpp"

namespace cairn {

/// Last step's impulses, from which this step's solve starts.
class WarmStart {
 public:
  /// Both lists of contacts are in the order of their pairs and keys, and impulses are in space.
  void remember(std::span<const Contact> contacts, std::span<const Vec3> impulses);

  /// A contact gets the impulse that its key had. The impulse of a key that is gone passes to the
  /// nearest contact of the pair, as when a node slides off a face and a crossing takes over.
  void recall(std::span<const Contact> contacts, std::span<Vec3> impulses) const;

 private:
  struct Memory {
    PairKey pair;
    FeatureKey key;
    Vec3 point;
    Vec3 normal;
    Vec3 impulse;
  };

  std::vector<Memory> memories_;
};

}  // namespace cairn
