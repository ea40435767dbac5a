#pragma once

#include <memory>
#include <span>

#include "core/communicator.hpp"
#include "core/vec3.hpp"

namespace cairn {

/// Some blocks of a distributed vector, which this rank uses but need not own. A block is three
/// unknowns. All of it is collective.
class BlockOverlap {
 public:
  /// The ranks own `owned` blocks each, numbered as in RankRuns. No id may come twice.
  BlockOverlap(std::span<const long long> ids, int owned, const Communicator& ranks);
  ~BlockOverlap();
  BlockOverlap(const BlockOverlap&) = delete;
  BlockOverlap& operator=(const BlockOverlap&) = delete;

  /// Gives each of the ids its owner's value.
  void spread(std::span<const Vec3> owned, std::span<Vec3> used) const;
  /// Sets each owned block to the sum of what the ranks have for it.
  void collect(std::span<const Vec3> used, std::span<Vec3> owned) const;

 private:
  struct Plan;
  std::unique_ptr<Plan> plan_;
};

}  // namespace cairn
