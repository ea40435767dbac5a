#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "constraint/history/warm_start.hpp"
#include "constraint/search/neighbour_lists.hpp"

namespace cairn {

/// How much of the overlap that a contact started with does not count, or does not count yet.
struct OverlapOffset {
  double ignored = 0;   ///< for good; negative for a gap that is only an error of faceting
  double pending = 0;   ///< the interference that is still to become strain
  double rate = 0;      ///< how much of that does so in a step
  double taken = 0;     ///< how much did in the last step
  bool is_set = false;  ///< whether the contact's pair has offsets at all

  /// What is added to the gap.
  [[nodiscard]] double length() const { return ignored + pending; }
  /// How far the bodies must part in this step, to take up their interference.
  [[nodiscard]] double due() const { return std::min(pending, rate); }
  /// The mean of that in this step and the last, over which the contact's force does work.
  [[nodiscard]] double mean_take_up() const { return (due() + taken) / 2; }

  /// As a memory keeps it.
  [[nodiscard]] ImpulseHistory history() const {
    return {{Vec3{ignored, pending, rate}, Vec3{taken, 0, 0}}, true, HistoryKind::offset};
  }
  [[nodiscard]] static OverlapOffset of(const ImpulseHistory& history) {
    const auto& [lengths, last, unused] = history.impulses;
    return {lengths[0], lengths[1], lengths[2], last[0], true};
  }
};

// `memories` are of offsets, in the order of their pairs and keys. They outlast a contact that
// opens, for as long as its pair stays among the near `pairs`.

/// The offsets of a step's contacts. One that is new to a pair with offsets gets its own depth, up
/// to the pair's greatest, and a memory.
[[nodiscard]] std::vector<OverlapOffset> recall_offsets(std::vector<ContactMemory>& memories,
                                                        std::span<const NearPair> pairs,
                                                        std::span<const Contact> contacts);

/// Takes up what is due in one step.
void take_up_interference(std::span<ContactMemory> memories);

}  // namespace cairn
